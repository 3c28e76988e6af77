import { execFileSync } from 'node:child_process';

// The tests run the bundles, as users do, so these must be built from the source as it stands.
export default function build() {
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build.ts'], { stdio: 'inherit' });
}

// A fast run counts only if it did the whole job.
import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Draft } from './generate/draft.js';
import { SDK } from './generate/servers.js';
import { BIN, measure, REPOSITORY } from './measure.js';

const V1_CODE = new RegExp(
  `${SDK}|\\.(tool|prompt|resource)\\(|McpError|(Request|Result)Schema|\\.(sendNotification|requestId)\\b|\\bextra\\.(signal|authInfo)`,
);
const V2_REGISTRATION = /\.register(Tool|Prompt|Resource)\(|\.setRequestHandler\('/g;

/** Throws unless v1 is gone, every registration is still there, and a second run would change nothing. */
export function assertComplete(draft: Draft, root: string): void {
  let registrations = 0;
  for (const path of draft.files.keys()) {
    const text = readFileSync(join(root, path), 'utf8');
    const [left] = V1_CODE.exec(text) ?? [];
    if (left) throw new Error(`${path} still has ${left}`);
    registrations += text.match(V2_REGISTRATION)?.length ?? 0;
  }
  if (registrations !== draft.registrations)
    throw new Error(`${registrations} of ${draft.registrations} registrations`);
  measure([process.execPath, BIN, '--check', '--no-typecheck'], root);
}

/** Throws unless the project compiles against the packages that this checkout has installed. */
export function assertCompiles(draft: Draft, root: string): void {
  if (!draft.files.has('tsconfig.json')) return;
  rmSync(join(root, 'node_modules'), { recursive: true, force: true });
  const installed = join(REPOSITORY, 'node_modules');
  const links = new Map(readdirSync(installed).map((name) => [name, join(installed, name)]));
  links.set('@library/part0', join(root, 'packages/part0'));
  if (JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).dependencies?.zod.startsWith('^3')) {
    links.set('zod', join(installed, 'zod3'));
  }
  for (const [name, target] of links) {
    mkdirSync(dirname(join(root, 'node_modules', name)), { recursive: true });
    symlinkSync(target, join(root, 'node_modules', name));
  }
  measure([process.execPath, join(installed, 'typescript/bin/tsc')], root);
}

// Builds each entry into one CommonJS file, so that a command loads only the code it runs.
import { writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { writeDeclarations } from './declarations.js';
import { writeEntries } from './entries.js';
import { NOTICES_FILE, noticesFor } from './notices.js';
import { parserOnly } from './parser-only.js';

const BUNDLES: Record<string, string> = {
  cli: 'src/cli/main.ts',
  engine: 'src/planner/engine.ts',
  format: 'src/format/format-process.ts',
  library: 'src/index.ts',
  lsp: 'src/lsp/language-server.ts',
  'plan-process': 'src/lsp/plan-process.ts',
  jscodeshift: 'src/jscodeshift/transform.ts',
  planner: 'src/jscodeshift/planner.ts',
  action: 'src/action/run-step.ts',
  host: 'src/runtime/child/host.ts',
  'import-hook': 'src/runtime/child/import-hook.ts',
  'source-hook': 'src/runtime/child/source-hook.ts',
  serve: 'src/runtime/serve.ts',
  verify: 'src/verify/verify.ts',
  members: 'src/write/workspace-members.ts',
};

/** An import of another bundle's entry loads that bundle, so no code is shipped twice. */
const linkBundles: Plugin = {
  name: 'link-bundles',
  setup(bundler) {
    const names = new Map(Object.entries(BUNDLES).map(([name, entry]) => [resolve(entry), name]));
    const stems = [...names.keys()].map((entry) => basename(entry, '.ts'));
    bundler.onResolve({ filter: new RegExp(`^\\..*/(${stems.join('|')})\\.js$`) }, ({ path, resolveDir }) => {
      const name = names.get(resolve(resolveDir, path.replace(/\.js$/, '.ts')));
      return name ? { path: `./${name}.cjs`, external: true } : undefined;
    });
  },
};

const { metafile } = await build({
  entryPoints: BUNDLES,
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  bundle: true,
  format: 'cjs',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  minify: !process.argv.includes('--readable'),
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': 'bundleUrl' },
  banner: { js: "'use strict';const bundleUrl=require('node:url').pathToFileURL(__filename).href;" },
  plugins: [linkBundles, parserOnly],
  metafile: true,
  logLevel: 'warning',
});

writeEntries();
writeFileSync(`dist/${NOTICES_FILE}`, noticesFor(metafile, writeDeclarations()));

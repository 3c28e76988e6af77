// Packs the extension, with the built language server inside, to editors/vscode/mcp-migrate.vsix.
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { createVSIX } from '@vscode/vsce';
import { build } from 'esbuild';
import { NOTICES_FILE, noticesFor } from '../../scripts/notices.js';

process.chdir(fileURLToPath(new URL('.', import.meta.url)));
rmSync('dist', { recursive: true, force: true });
mkdirSync('dist/server', { recursive: true });

const { metafile } = await build({
  absWorkingDir: process.cwd(),
  // The engine requires ts-morph at run time, for the few questions that need the type checker.
  entryPoints: { extension: 'src/extension.ts', 'server/node_modules/ts-morph/index': 'ts-morph' },
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  bundle: true,
  minify: true,
  platform: 'node',
  target: 'node20',
  external: ['vscode'],
  metafile: true,
});
writeFileSync('dist/server/node_modules/ts-morph/package.json', '{ "main": "index.cjs" }\n');
writeFileSync(`dist/${NOTICES_FILE}`, noticesFor(metafile));
copyFileSync('../../LICENSE', 'dist/LICENSE');
for (const file of ['cli.cjs', 'lsp.cjs', 'engine.cjs', NOTICES_FILE]) {
  copyFileSync(`../../dist/${file}`, `dist/server/${file}`);
}

await createVSIX({
  packagePath: 'mcp-migrate.vsix',
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});

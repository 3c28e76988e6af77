// Packs the extension for this platform, with the built language server inside, to editors/vscode/mcp-migrate.vsix.
import { copyFileSync, cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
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
copyFileSync('../../LICENSE', 'dist/LICENSE');
for (const file of [
  'cli.cjs',
  'lsp.cjs',
  'plan-process.cjs',
  'engine.cjs',
  'format.cjs',
  'members.cjs',
  'declarations',
  NOTICES_FILE,
]) {
  cpSync(`../../dist/${file}`, `dist/server/${file}`, { recursive: true });
}

// The compiler and the formatter are native programs, which npm has installed for this platform alone.
const platform = `${process.platform}-${process.arch}`;
const bindings = readdirSync('../../node_modules/@oxfmt').map((name) => `@oxfmt/${name}`);
for (const path of ['typescript7/package.json', `@typescript/typescript-${platform}`, 'oxfmt', ...bindings]) {
  cpSync(`../../node_modules/${path}`, `dist/server/node_modules/${path}`, { recursive: true, dereference: true });
}
writeFileSync(`dist/${NOTICES_FILE}`, noticesFor(metafile));

await createVSIX({
  packagePath: 'mcp-migrate.vsix',
  target: platform,
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});

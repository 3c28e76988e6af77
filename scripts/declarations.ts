// Packs the type declarations of what a plan may add to a project, since that is not installed when the plan is checked.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SHIPPED_DECLARATIONS } from '../src/sdk/shipped.js';

const DOC_COMMENT = /^[ \t]*\/\*\*[\s\S]*?\*\/\n?|^\/\/#.*\n?/gm;

/** CommonJS declarations serve both kinds of importer, so the others are left out wherever a package has both. */
function declarationsIn(folder: string): Record<string, string> {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((path) => path.replaceAll('\\', '/'))
    .filter((path) => !/^src\/|^dist\/(cjs|esm\/examples)\/|(^|\/)node_modules\/|\.(test|examples)\.d\./.test(path));
  const hasCommonJs = paths.some((path) => path.endsWith('.d.cts'));
  const read = (path: string): string => readFileSync(join(folder, path), 'utf8');
  const { name, version, type, types, typesVersions, exports } = JSON.parse(read('package.json'));
  const manifest = JSON.stringify({ name, version, type, types, typesVersions, exports }).replaceAll(
    '/dist/cjs/',
    '/dist/esm/',
  );
  const declarations = paths
    .filter((path) => (hasCommonJs ? /\.d\.cts$/ : /\.d\.m?ts$/).test(path))
    .map((path) => [
      path,
      read(path)
        .replace(DOC_COMMENT, '')
        .replace(/^[ \t]+/gm, ''),
    ]);
  return {
    'package.json': hasCommonJs ? manifest.replaceAll('.d.mts', '.d.cts') : manifest,
    ...Object.fromEntries(declarations),
  };
}

/** Returns the folders of the packages. */
export function writeDeclarations(): string[] {
  mkdirSync('dist/declarations', { recursive: true });
  return Object.values(SHIPPED_DECLARATIONS)
    .flat()
    .map((installedAs) => {
      const folder = `node_modules/${installedAs}`;
      writeFileSync(`dist/declarations/${installedAs.replace('/', '+')}.json`, JSON.stringify(declarationsIn(folder)));
      return folder;
    });
}

import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';

/** Writes the small files that load the bundles: the library's, and one jscodeshift transform for each rule. */
export function writeEntries(): void {
  const require = createRequire(import.meta.url);
  const names = Object.keys(require('../dist/library.cjs')).join(', ');
  writeFileSync('dist/index.js', `export { ${names} } from './library.cjs';\n`);

  const { rules = [] }: { rules?: { id: string }[] } = require('../dist/engine.cjs');
  rmSync('jscodeshift', { recursive: true, force: true });
  mkdirSync('jscodeshift');
  for (const id of ['all', ...rules.map((rule) => rule.id)]) {
    const only = id === 'all' ? '' : `['${id}']`;
    const text = `module.exports = require('../dist/jscodeshift.cjs').createTransform(${only});\n`;
    writeFileSync(`jscodeshift/${id}.cjs`, text);
  }
}

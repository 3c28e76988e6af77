import { ts } from 'ts-morph';
import { type Edit, remove, replace } from '../../src/edit/edits.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { isV1Specifier } from '../../src/sdk/packages.js';
import { v1ExportsOf } from '../../src/sdk/v1-exports.js';
import { keyOf } from '../../src/syntax/nodes.js';
import { destinationOf } from './destinations.js';

/** Leaves no blank lines, so that a file with nothing else in it goes too. */
function removeWithBlanks(text: string, node: ts.Node): Edit {
  const blanks = text.slice(node.end).search(/\S|$/);
  return remove({ start: node.getStart(), end: node.end + blanks });
}

export const augmentations: Rule = {
  id: 'augmentations',
  summary: 'Move `declare module` to the package that has what it adds to',
  details:
    'This holds where all that it extends lies in one v2 package under the same name. Any other keeps its package on v1. One that extends nothing, and only stands in for the types of v1, is removed.',
  *check(file): Iterable<Report> {
    for (const specifier of file.source.sdkStrings) {
      const { parent, text } = specifier;
      if (!ts.isModuleDeclaration(parent) || !isV1Specifier(text)) continue;
      const statements = parent.body && ts.isModuleBlock(parent.body) ? parent.body.statements : [];
      const merges = (it: ts.Statement): boolean =>
        (ts.isInterfaceDeclaration(it) || ts.isModuleDeclaration(it)) &&
        v1ExportsOf(text).some(({ name }) => name === it.name.text);
      if (!ts.isExternalModule(file.source.tree) || !statements.some(merges)) {
        yield {
          at: specifier,
          message: 'This stands in for the types of v1, and v2 brings its own',
          fix: [removeWithBlanks(file.source.text, parent)],
        };
        continue;
      }
      const names = statements
        .filter((it) => !ts.isImportDeclaration(it))
        .map((it) => keyOf((it as ts.InterfaceDeclaration).name) ?? '');
      const [from, another] = new Set(
        names.map((name) => [destinationOf(file, text, name)].map((it) => it?.name === name && it.from)[0]),
      );
      if (from && another === undefined)
        yield {
          at: specifier,
          message: 'The types that this extends are in another package in v2',
          fix: [replace(specifier, file.layout.string(from))],
        };
      else
        yield {
          at: specifier,
          message: 'This `declare module` extends v1, and v2 splits those types over several packages',
          advice:
            'Remove it if the SDK brings these types itself, or split it into one block for each name, and run again.',
        };
    }
  },
};

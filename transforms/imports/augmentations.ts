import { ts } from 'ts-morph';
import { replace } from '../../src/edit/edits.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { isV1Specifier } from '../../src/sdk/packages.js';
import { keyOf } from '../../src/syntax/nodes.js';
import { destinationOf } from './destinations.js';

export const augmentations: Rule = {
  id: 'augmentations',
  summary: 'Move `declare module` to the package that has what it adds to',
  details:
    'This holds where all that it extends lies in one v2 package under the same name. Any other keeps its package on v1.',
  *check(file): Iterable<Report> {
    for (const specifier of file.source.sdkStrings) {
      const { parent, text } = specifier;
      if (!ts.isModuleDeclaration(parent) || !isV1Specifier(text)) continue;
      const statements = parent.body && ts.isModuleBlock(parent.body) ? parent.body.statements : [];
      const names = statements
        .filter((it) => !ts.isImportDeclaration(it))
        .map((it) => keyOf((it as ts.InterfaceDeclaration).name) ?? '');
      const [from, another] = new Set(
        names.map((name) => [destinationOf(file, text, name)].map((it) => it?.name === name && it.from)[0]),
      );
      if (from && another === undefined && ts.isExternalModule(file.source.tree))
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

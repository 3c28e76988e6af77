import { ts } from 'ts-morph';
import { type Edit, replace } from '../../src/edit/edits.js';
import { type Binding, importListOf } from '../../src/edit/import-lists.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { isSdkSpecifier, isV1Specifier } from '../../src/sdk/packages.js';
import { findMisplaced } from '../../src/sdk/v1-exports.js';
import { isNameTaken, referencesTo } from '../../src/syntax/scope.js';
import { destinationOf, lacking } from './destinations.js';
import { EVENT_STORE, STORE_NAME } from './event-store.js';

function liveReferences(file: FileContext, { node }: Binding): ts.Identifier[] {
  return node && !ts.isExportSpecifier(node)
    ? referencesTo(node).filter((reference) => !file.isDropped(reference))
    : [];
}

function renamed(reference: ts.Identifier, name: string): Edit {
  const { parent, text } = reference;
  if (ts.isShorthandPropertyAssignment(parent)) return replace(reference, `${text}: ${name}`);
  return replace(reference, ts.isExportSpecifier(parent) && !parent.propertyName ? `${name} as ${text}` : name);
}

export const imports: Rule = {
  id: 'imports',
  summary: 'Import each name from the v2 package that has it',
  details: `v2 is split into \`server\`, \`client\`, \`core\`, \`node\`, \`express\` and \`server-legacy\`. This covers \`import\`,
\`export … from\`, and destructured \`require\` and \`import()\`. A renamed export is renamed in the file, unless that name is taken
or other files import it from here. The \`InMemoryEventStore\` of v1's examples becomes a small generated file. What else v2 lacks stays on v1 and is reported.`,
  after: ['export-star', 'import-types', 'module-objects'],
  *check(file): Iterable<Report> {
    const { source, layout } = file;
    for (const specifier of source.sdkStrings) {
      const statement = isSdkSpecifier(specifier.text) ? ts.findAncestor(specifier, ts.isStatement) : undefined;
      const list = statement && importListOf(statement, source, layout);
      if (list?.specifier !== specifier || file.isDropped(specifier)) continue;
      if (
        !isV1Specifier(specifier.text) &&
        !list.bindings.some(({ imported }) => findMisplaced(specifier.text, imported))
      )
        continue;
      const fix: Edit[] = [];
      const bindings: Binding[] = [];
      for (const binding of list.bindings) {
        const destination = destinationOf(file, specifier.text, binding.imported);
        const references = liveReferences(file, binding);
        if (!destination) {
          if (references.length === 0 && list.form !== 'export') continue;
          if (
            binding.imported === STORE_NAME &&
            list.form !== 'export' &&
            ts.isSourceFile(statement?.parent ?? specifier)
          ) {
            const local = file.imports.need(EVENT_STORE, STORE_NAME, false, binding.local);
            fix.push(...references.map((reference) => replace(reference, local)));
            continue;
          }
          bindings.push(binding);
          yield { at: binding.node ?? specifier, ...lacking(specifier.text, binding.imported) };
          continue;
        }
        const { from, name } = destination;
        const keepsName =
          list.form === 'export' ||
          binding.local !== binding.imported ||
          name === binding.local ||
          isNameTaken(name, source.tree);
        if (!keepsName) fix.push(...references.map((reference) => renamed(reference, name)));
        bindings.push({ ...binding, from, imported: name, local: keepsName ? binding.local : name });
      }
      const staysWhole =
        bindings.length === list.bindings.length &&
        bindings.length > 0 &&
        isV1Specifier(specifier.text) &&
        bindings.every(({ from }) => from === specifier.text);
      if (!staysWhole)
        yield { at: specifier, message: 'v2 is split into several packages', fix, moves: [list, bindings] };
    }
  },
};

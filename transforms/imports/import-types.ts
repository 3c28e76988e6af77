import { ts } from 'ts-morph';
import { type Edit, replace } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { isV1Specifier } from '../../src/sdk/packages.js';
import { v1ExportsOf } from '../../src/sdk/v1-exports.js';
import { destinationOf, lacking } from './destinations.js';

const message = 'v2 is split into several packages';

function importType(file: FileContext, specifier: ts.LiteralLikeNode, node: ts.ImportTypeNode): Report {
  let name = node.qualifier;
  while (name && ts.isQualifiedName(name)) name = name.left;
  const { parent } = node;
  const key = ts.isIndexedAccessTypeNode(parent) ? /\w+/.exec(parent.indexType.getText())?.[0] : undefined;
  const exported = name?.text ?? key ?? v1ExportsOf(specifier.text)[0]?.name ?? specifier.text;
  const to = destinationOf(file, specifier.text, exported);
  if (!to) return { at: specifier, ...lacking(specifier.text, exported) };
  return {
    at: specifier,
    message,
    fix: [replace(specifier, file.layout.string(to.from)), ...(name ? [replace(name, to.name)] : [])],
  };
}

function importTag(file: FileContext, specifier: ts.LiteralLikeNode, tag: ts.JSDocImportTag): Report | undefined {
  const bindings = tag.importClause?.namedBindings;
  if (!bindings || !ts.isNamedImports(bindings)) return undefined;
  const fix: Edit[] = [];
  const modules = new Set<string>();
  for (const element of bindings.elements) {
    const { text } = element.propertyName ?? element.name;
    const to = destinationOf(file, specifier.text, text);
    if (!to) return { at: element, ...lacking(specifier.text, text) };
    modules.add(to.from);
    if (to.name !== text) fix.push(replace(element, `${to.name} as ${element.name.text}`));
  }
  const [only] = modules;
  return only && modules.size === 1
    ? { at: specifier, message, fix: [...fix, replace(specifier, file.layout.string(only))] }
    : undefined;
}

export const importTypes: Rule = {
  id: 'import-types',
  summary: 'Point `import("…")` types and JSDoc imports at v2',
  details: 'Types that are imported in place, in TypeScript or in JSDoc, move and are renamed like any other import.',
  after: 'all',
  *check(file): Iterable<Report> {
    for (const specifier of file.source.sdkStrings) {
      if (!isV1Specifier(specifier.text) || file.isDropped(specifier)) continue;
      const { parent } = specifier;
      if (ts.isImportTypeNode(parent.parent ?? parent))
        yield importType(file, specifier, parent.parent as ts.ImportTypeNode);
      const report = ts.isJSDocImportTag(parent) ? importTag(file, specifier, parent) : undefined;
      if (report) yield report;
    }
  },
};

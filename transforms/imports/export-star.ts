import { ts } from 'ts-morph';
import { replace } from '../../src/edit/edits.js';
import { type Binding, printList } from '../../src/edit/import-lists.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { isV1Specifier } from '../../src/sdk/packages.js';
import { v1ExportsOf } from '../../src/sdk/v1-exports.js';
import { lookUp } from '../../src/syntax/scope.js';
import { destinationOf, lacking } from './destinations.js';

/** Tells whether anyone could be using a name that this file hands on. */
function demandTest({ source, subproject: { project } }: FileContext): (name: string) => boolean {
  const importers = project.importersOf(source);
  const entries = project.exportedEntries(project.packageOf(source.path));
  const passesOn = (it: typeof source): boolean => it === source || /export\s*(type\s*)?\*/.test(it.text);
  if ([source, ...importers].some((it) => entries.includes(it.path) && passesOn(it))) return () => true;
  return (name) => importers.some((importer) => importer.named(name).length > 0);
}

export const exportStar: Rule = {
  id: 'export-star',
  summary: 'Spell out what `export *` took from v1',
  details: `A v2 package holds far more than one v1 module did, and \`server\` and \`client\` share names. So the statement
becomes a list under the v1 names: of all of them in a package's entry point, and elsewhere of those that the project uses.`,
  after: 'all',
  *check(file): Iterable<Report> {
    const { source, layout } = file;
    const declaredExports = source.tree.statements.flatMap((it) =>
      ts.isExportDeclaration(it) && it.exportClause && ts.isNamedExports(it.exportClause)
        ? it.exportClause.elements
        : [],
    );
    const taken = new Set(declaredExports.map((element) => element.name.text));
    for (const specifier of source.sdkStrings) {
      const node = specifier.parent;
      if (!isV1Specifier(specifier.text) || !ts.isExportDeclaration(node) || node.exportClause) continue;
      const all = v1ExportsOf(specifier.text);
      if (all.length === 0) {
        yield { at: specifier, ...lacking(specifier.text, specifier.text) };
        continue;
      }
      const isWanted = demandTest(file);
      const isOwn = (name: string): boolean =>
        lookUp(name, source.tree, 'type')
          .concat(lookUp(name, source.tree, 'value'))
          .some((it) => ts.getCombinedModifierFlags(it) & ts.ModifierFlags.Export);
      const byModule = new Map<string, Binding[]>();
      for (const { name } of all.filter((it) => !taken.has(it.name) && !isOwn(it.name) && isWanted(it.name))) {
        const to = destinationOf(file, specifier.text, name);
        if (!to || (to.isType && !source.isTypeScript)) continue;
        taken.add(name);
        byModule.set(to.from, [
          ...(byModule.get(to.from) ?? []),
          { from: to.from, imported: to.name, local: name, isType: to.isType, above: [], behind: [] },
        ]);
      }
      const style = {
        head: node.isTypeOnly ? 'export type' : 'export',
        form: 'export',
        indent: '',
        wasMultiline: false,
      } as const;
      const statements = [...byModule].map(([from, bindings]) => printList(style, from, bindings, layout));
      yield {
        at: specifier,
        message: 'v2 is split into several packages',
        fix: [replace(node, statements.join(layout.eol) || `export {}${layout.semicolon}`)],
      };
    }
  },
};

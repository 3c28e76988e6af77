import { ts } from 'ts-morph';
import { type Edit, replace } from '../../src/edit/edits.js';
import { importListOf } from '../../src/edit/import-lists.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { isSdkSpecifier, isV1Specifier } from '../../src/sdk/packages.js';
import { findMisplaced, v1ExportsOf } from '../../src/sdk/v1-exports.js';
import { accessedName, accessOn, bindingKey, loadedSpecifier, methodName } from '../../src/syntax/nodes.js';
import { referencesTo } from '../../src/syntax/scope.js';
import { sourceOf } from '../../src/syntax/source.js';
import { type Destination, destinationOf, lacking } from './destinations.js';

interface Member {
  name: string;
  /** `ns.name`, or the element of a pattern. */
  node: ts.PropertyAccessExpression | ts.ElementAccessExpression | ts.QualifiedName | ts.BindingElement;
  to?: Destination;
}

/** What stands for the whole module: a declaration that names it, or a call that loads it. */
function holderOf({ parent }: ts.Node): ts.NamedDeclaration | ts.CallExpression | undefined {
  if (ts.isExternalModuleReference(parent)) return parent.parent;
  if (ts.isExportDeclaration(parent))
    return parent.exportClause && ts.isNamespaceExport(parent.exportClause) ? parent.exportClause : undefined;
  if (ts.isCallExpression(parent))
    return loadedSpecifier(parent) || /^(import|require)(Actual|Mock)$/.test(methodName(parent) ?? '')
      ? parent
      : undefined;
  const clause = ts.isImportDeclaration(parent) ? parent.importClause : undefined;
  if (clause?.name) return clause.namedBindings ? undefined : clause;
  return clause?.namedBindings && ts.isNamespaceImport(clause.namedBindings) ? clause.namedBindings : undefined;
}

function membersOf(file: FileContext, holder: ts.NamedDeclaration | ts.CallExpression, specifier: string): Member[] {
  const { trace } = file;
  const starts = ts.isCallExpression(holder) ? [interopAround(holder)] : referencesTo(holder);
  const isModule = (use: ts.Node): boolean =>
    trace
      .expand(ts.isExpression(use) ? trace.shallow(use) : trace.declaration(use.parent))
      .some((it) => it.kind === 'module' && it.specifier === specifier);
  const members = starts
    .flatMap((start) => (ts.isQualifiedName(start.parent) ? [start] : trace.uses(start).filter(isModule)))
    .flatMap((use): Member[] => {
      if (ts.isObjectBindingPattern(use))
        return use.elements.map((node) => ({ name: bindingKey(node) ?? 'default', node }));
      if (ts.isQualifiedName(use.parent)) return [{ name: use.parent.right.text, node: use.parent }];
      const node = accessOn(use);
      return node?.expression === use ? [{ name: accessedName(node) ?? 'default', node }] : [];
    });
  const isLive = ({ node }: Member): boolean => sourceOf(node) !== file.source || !file.isDropped(node);
  return members
    .filter((member) => !/^(default|then|catch|finally)$/.test(member.name) && isLive(member))
    .map((member) => ({ ...member, to: destinationOf(file, specifier, member.name) }));
}

function interopAround(call: ts.CallExpression): ts.Node {
  return ts.isCallExpression(call.parent) && /import(Star|Default)|toESM/.test(call.parent.expression.getText())
    ? call.parent
    : call;
}

function renamed({ node, name }: Member, to: string): Edit {
  if (ts.isBindingElement(node))
    return node.propertyName ? replace(node.propertyName, to) : replace(node.name, `${to}: ${name}`);
  if (ts.isElementAccessExpression(node)) return replace(node.argumentExpression, JSON.stringify(to));
  return replace(ts.isQualifiedName(node) ? node.right : node.name, to);
}

/** One object with the exports of several modules, in place of the call that loaded one. */
function merged(file: FileContext, call: ts.CallExpression, modules: string[]): Edit {
  const loads = modules.map((module) => `${call.expression.getText()}(${file.layout.string(module)})`);
  const spread = (parts: string[]): string => file.layout.braces(parts.map((part) => `...${part}`).join(', ')).join('');
  if (/require/.test(call.expression.getText())) return replace(call, `(${spread(loads)})`);
  const names = modules.map((module) => module.replace(/.*\//, '').replace(/\W/g, ''));
  return replace(call, `Promise.all([${loads.join(', ')}]).then(([${names.join(', ')}]) => (${spread(names)}))`);
}

function migrate(
  file: FileContext,
  specifier: ts.LiteralLikeNode,
  holder: ts.NamedDeclaration | ts.CallExpression,
): Report {
  const members = membersOf(file, holder, specifier.text);
  const all = (isV1Specifier(specifier.text) ? v1ExportsOf(specifier.text) : []).map(({ name }) => ({
    name,
    to: destinationOf(file, specifier.text, name),
  }));
  const missing = members.find((member) => !member.to);
  if (missing || (all.length === 0 && isV1Specifier(specifier.text))) {
    const isMixed = members.some((member) => member.to);
    const report = lacking(specifier.text, missing?.name ?? specifier.text);
    return { at: specifier, ...report, blocks: report.blocks || isMixed };
  }
  const isHandedOn = ts.isNamespaceExport(holder);
  const wanted = members.length > 0 && !isHandedOn ? members : all;
  const values = wanted.filter(({ to }) => !to?.isType);
  const modules = [
    ...new Set(
      [...values, ...(ts.isCallExpression(holder) && values.length > 0 ? [] : wanted)].map(
        ({ to }) => to?.from as string,
      ),
    ),
  ];
  const main = modules.find((module) => !module.endsWith('/core')) ?? (modules[0] as string);
  const needsOther = ({ name, to }: Pick<Member, 'name' | 'to'>): boolean => to?.from !== main || to.name !== name;
  const elsewhere = members.some((member) => sourceOf(member.node) !== file.source && needsOther(member));
  const isPattern =
    !ts.isCallExpression(holder) &&
    members.some((member) => ts.isBindingElement(member.node) && member.to?.from !== main);
  if (elsewhere || isPattern || (isHandedOn && all.some(needsOther))) {
    return {
      at: specifier,
      message: 'This uses a v1 module as a whole, and v2 splits its exports over several packages',
      advice: 'Import or export the names that you use one by one, and run again.',
      blocks: true,
    };
  }
  const isMerged = ts.isCallExpression(holder) && modules.length > 1 && members.length > 0;
  const fix = [isMerged ? merged(file, holder, modules) : replace(specifier, file.layout.string(main))];
  for (const member of members) {
    const to = member.to as Destination;
    if (to.from !== main && !isMerged) fix.push(replace(member.node, file.imports.need(to.from, to.name, to.isType)));
    else if (to.name !== member.name) fix.push(renamed(member, to.name));
  }
  const statement = ts.findAncestor(specifier, ts.isStatement);
  const variable =
    ts.isCallExpression(holder) &&
    ts.isVariableDeclaration(holder.parent) &&
    (holder.parent.parent as ts.VariableDeclarationList).declarations.length === 1
      ? holder.parent
      : undefined;
  const references = ts.isCallExpression(holder) ? (variable ? referencesTo(variable) : []) : referencesTo(holder);
  const isLeftUnused = references.length > 0 && references.every((reference) => file.isDropped(reference));
  return {
    at: specifier,
    message: 'v2 is split into several packages',
    fix: isLeftUnused && statement ? [file.layout.removeLines(statement)] : fix,
  };
}

export const moduleObjects: Rule = {
  id: 'module-objects',
  summary: 'Point namespace imports, `require` and `import()` at v2',
  details: `A module that is used as an object keeps its variable. Its members are renamed, and those that v2 keeps in another
package are taken from there.`,
  after: ['import-types'],
  *check(file): Iterable<Report> {
    const { source, layout } = file;
    for (const specifier of source.sdkStrings) {
      if (!isSdkSpecifier(specifier.text) || file.isDropped(specifier)) continue;
      const statement = ts.findAncestor(specifier, ts.isStatement);
      if (statement && importListOf(statement, source, layout)?.specifier === specifier) continue;
      const holder = holderOf(specifier);
      const isMisplaced = ({ name }: Member): boolean => findMisplaced(specifier.text, name) !== undefined;
      if (
        !isV1Specifier(specifier.text) &&
        !(holder && !ts.isNamespaceExport(holder) && membersOf(file, holder, specifier.text).some(isMisplaced))
      )
        continue;
      if (holder) yield migrate(file, specifier, holder);
      else if (ts.isImportDeclaration(specifier.parent) && !specifier.parent.importClause) {
        // Such an import is there for the `req.auth` that the module declares.
        const to = v1ExportsOf(specifier.text).map(({ name }) => destinationOf(file, specifier.text, name))[0];
        if (to)
          yield {
            at: specifier,
            message: 'v2 is split into several packages',
            fix: [replace(specifier, layout.string(to.from))],
          };
      }
    }
  },
};

// The one place that writes imports: it adds what the fixes use, drops what they left unused, and merges lists.
import { ts } from 'ts-morph';
import { type Edit, insert, replace } from '../edit/edits.js';
import { type Binding, type ImportList, importListOf, type ListStyle, printList } from '../edit/import-lists.js';
import { isSdkSpecifier } from '../sdk/packages.js';
import { descendants, loadedSpecifier } from '../syntax/nodes.js';
import { referencesTo } from '../syntax/scope.js';
import type { FileContext } from './file-context.js';
import type { GeneratedModule } from './generated.js';

/** One statement to print, at the place of `list` or at the end of the imports. */
interface Group extends ListStyle {
  list?: ImportList;
  from: string;
  bindings: Binding[];
}

const byName = (a: Binding, b: Binding): number => a.imported.localeCompare(b.imported, 'en');
const isSorted = (bindings: Binding[]): boolean =>
  bindings.every((it, index) => index === 0 || byName(bindings[index - 1] as Binding, it) <= 0);

function isLeftUnused(file: FileContext, { node, local }: Binding): boolean {
  if (!node || ts.isExportSpecifier(node)) return false;
  const references = referencesTo(node);
  const isWritten = (): boolean => file.writes(local) && !file.imports.needs.some((need) => need.local === local);
  return references.length > 0 && references.every((reference) => file.isDropped(reference)) && !isWritten();
}

function groupsOf(file: FileContext, lists: ImportList[]): Group[] {
  const { layout, imports } = file;
  const groups: Group[] = [];
  for (const list of lists) {
    const { node, head, form } = list;
    const bindings = imports.moved.get(list) ?? list.bindings;
    // A comment above or behind a statement would lose its meaning if the statement were merged away.
    const hasComment =
      /\n\s*\/[/*]/.test(file.source.text.slice(node.pos, node.getStart())) ||
      /\/[/*]/.test(file.source.text.slice(node.end, layout.lineEnd(node.end)));
    const style = { head, form, indent: layout.indentAt(node), wasMultiline: layout.isMultiline(node) };
    if (list.bindings.length === 0 && !imports.moved.has(list)) continue;
    for (const binding of bindings) {
      if (isLeftUnused(file, binding)) continue;
      const mayMerge = (other: ImportList | undefined): boolean =>
        other === list ||
        (!hasComment &&
          isSdkSpecifier(binding.from) &&
          other?.node.parent === node.parent &&
          (imports.moved.has(list) || imports.moved.has(other)));
      const group = groups.find(
        (it) => it.from === binding.from && it.head === head && it.form === form && mayMerge(it.list),
      );
      if (!group) groups.push({ ...style, list, from: binding.from, bindings: [binding] });
      else if (!group.bindings.some((it) => it.local === binding.local)) group.bindings.push(binding);
    }
  }
  return groups;
}

function addNeeds(file: FileContext, groups: Group[], locate: (module: GeneratedModule) => string): void {
  const { imports, source } = file;
  const isTopLevel = (group: Group): boolean =>
    group.form !== 'export' && (!group.list || group.list.node.parent === source.tree);
  for (const need of imports.needs.filter(({ local }) => file.writes(local))) {
    const from = typeof need.from === 'string' ? need.from : locate(need.from);
    const holder = groups.find((group) => isTopLevel(group) && group.bindings.some((it) => it.local === need.local));
    if (holder) {
      const present = holder.bindings.find((it) => it.local === need.local) as Binding;
      if (need.isType || !(present.isType || holder.head.endsWith('type'))) continue;
      holder.bindings = holder.bindings.filter((it) => it !== present);
    }
    const fitting = groups.filter((group) => isTopLevel(group) && group.from === from && group.form !== 'await import');
    const [ofTypes, ofValues] = [true, false].map((isType) =>
      fitting.find((group) => group.head.endsWith('type') === isType),
    );
    const binding: Binding = { ...need, from, above: [], behind: [] };
    const group = need.isType ? (ofTypes ?? ofValues) : ofValues;
    if (group) group.bindings.push(binding);
    else {
      const head = imports.isCommonJs ? 'const' : need.isType ? 'import type' : 'import';
      const list = [...imports.moved.keys()].findLast(
        (it) =>
          isSdkSpecifier(from) &&
          it.node.parent === source.tree &&
          it.form === (imports.isCommonJs ? 'require' : 'import'),
      );
      groups.push({
        head,
        form: imports.isCommonJs ? 'require' : 'import',
        indent: '',
        wasMultiline: false,
        list,
        from,
        bindings: [binding],
      });
    }
  }
}

/** Packages go after the last package import, and files of the project after the last import of all. */
function insertNew(file: FileContext, group: Group, removed: Set<ts.Node>): Edit {
  const { layout, source, imports } = file;
  const text = printList(group, group.from, group.bindings.toSorted(byName), layout);
  const { statements } = source.tree;
  const specifierOf = (statement: ts.Statement): string | undefined => {
    if (ts.isImportDeclaration(statement)) return (statement.moduleSpecifier as ts.StringLiteral).text;
    const calls =
      imports.isCommonJs && ts.isVariableStatement(statement) ? descendants(statement, ts.isCallExpression, true) : [];
    return calls.map((call) => loadedSpecifier(call)?.text).find(Boolean);
  };
  const isDirective = (it: ts.Statement): boolean => ts.isExpressionStatement(it) && ts.isStringLiteral(it.expression);
  // `require` is not hoisted, so it has to come before the first statement that could need it.
  const firstUse = Math.min(
    ...file.edits
      .filter((edit) =>
        edit.parts.some((part) => typeof part === 'string' && group.bindings.some((it) => part.includes(it.local))),
      )
      .map((edit) => edit.start),
  );
  const loads = statements.filter((it) => specifierOf(it) !== undefined && !removed.has(it) && it.end <= firstUse);
  const anchor =
    (group.from.startsWith('.') ? undefined : loads.findLast((it) => !specifierOf(it)?.startsWith('.'))) ??
    loads.at(-1);
  if (anchor) {
    const lineEnd = layout.lineEnd(anchor.end);
    const isLastOnLine = /^\s*(\/\/.*)?$/.test(source.text.slice(anchor.end, lineEnd));
    return insert(isLastOnLine ? lineEnd : anchor.end, layout.eol + text);
  }
  const first = statements.find((it) => !isDirective(it)) ?? source.tree.endOfFileToken;
  if (removed.has(first)) return insert(layout.lineStart(first.getStart()), text + layout.eol);
  // A comment that touches the first statement is about it; one that stands apart is the file's header.
  const lead = source.text.slice(first.pos, first.getStart());
  const header = /^[\s\S]*\n[ \t]*\r?\n|^\uFEFF?#!.*\r?\n|^\uFEFF|^[ \t]*\r?\n/.exec(lead)?.[0] ?? '';
  const isHeaderOnly = /copyright|licen[sc]e|@ts-|eslint-disable |@file/i.test(lead.slice(header.length));
  return insert(isHeaderOnly ? first.getStart() : first.pos + header.length, text + layout.eol + layout.eol);
}

function rewriteList(file: FileContext, list: ImportList, own: Group[], all: Group[]): Edit | undefined {
  const { layout } = file;
  const [only] = own;
  const isSame = (a: Binding, b: Binding | undefined): boolean =>
    a.node === b?.node && a.imported === b?.imported && a.local === b.local;
  if (
    only &&
    own.length === 1 &&
    only.head === list.head &&
    only.bindings.length === list.bindings.length &&
    only.bindings.every((it, index) => isSame(it, list.bindings[index]))
  ) {
    return only.from === list.specifier.text ? undefined : replace(list.specifier, layout.string(only.from));
  }
  const kept = new Set(all.flatMap((group) => group.bindings.map((binding) => binding.node)));
  const orphans = list.bindings
    .filter((binding) => !kept.has(binding.node))
    .flatMap(({ above, behind }) => [...above, ...behind]);
  const printed = own.map((group) =>
    printList(group, group.from, isSorted(list.bindings) ? group.bindings.toSorted(byName) : group.bindings, layout),
  );
  const lines = [...orphans, ...printed];
  if (lines.length === 0) return layout.removeLines(list.node);
  const lineBreak = layout.eol + layout.indentAt(list.node);
  const needsBreak = printed.length === 0 && layout.lineEnd(list.node.end) > list.node.end;
  return replace(list.node, lines.join(lineBreak) + (needsBreak ? lineBreak : ''));
}

export function writeImports(file: FileContext, locate: (module: GeneratedModule) => string): Edit[] {
  const { source, layout, imports } = file;
  const topLevel = source.tree.statements.flatMap((statement) => importListOf(statement, source, layout) ?? []);
  const lists = [...new Set([...topLevel, ...imports.moved.keys()])].filter(
    (list) => !file.isDropped(list.node) && !file.isDropped(list.specifier),
  );
  const groups = groupsOf(file, lists);
  addNeeds(file, groups, locate);
  const filled = groups.filter((group) => group.bindings.length > 0);
  const removed = new Set<ts.Node>();
  const edits = lists.flatMap((list) => {
    if (list.bindings.length === 0 && !imports.moved.has(list)) return [];
    const own = filled.filter((group) => group.list === list);
    if (own.length === 0) removed.add(list.node);
    return rewriteList(file, list, own, filled) ?? [];
  });
  return [...edits, ...filled.filter((group) => !group.list).map((group) => insertNew(file, group, removed))];
}

// Writes what we import from one module in as many statements as the project's linter allows.
import { type Edit, replace } from '../edit/edits.js';
import { type Binding, type ImportList, importListOf, printList } from '../edit/import-lists.js';
import { Layout } from '../edit/layout.js';
import type { Source } from '../syntax/source.js';
import type { TypeImportStyle } from './linters.js';

const DIRECTIVE = /@ts-(ignore|expect-error)|-next-line|biome-ignore /;

const isTypeList = ({ head }: ImportList): boolean => head.endsWith('type');

function breaks(style: TypeImportStyle, lists: ImportList[]): boolean {
  if (lists.some(({ node }) => DIRECTIVE.test(node.getSourceFile().text.slice(node.pos, node.end)))) return false;
  const kinds = new Set(lists.map(isTypeList));
  if (style === 'inline' || lists.length > kinds.size) return lists.length > 1;
  const hasTypes = ({ bindings }: ImportList): boolean =>
    style === 'separate' ? bindings.some((it) => it.isType) : bindings.every((it) => it.isType);
  return lists.some(hasTypes);
}

/** Only for modules that `before` did not import. */
export function importListEdits(before: string, after: Source, style: TypeImportStyle): Edit[] {
  const layout = new Layout(after);
  const lists = after.tree.statements
    .flatMap((statement) => importListOf(statement, after, layout) ?? [])
    .filter(
      ({ form, bindings, specifier }) =>
        form === 'import' && bindings.length > 0 && !before.includes(specifier.getText()),
    );
  return [...new Set(lists.map(({ specifier }) => specifier.text))].flatMap((from) => {
    const own = lists.filter(({ specifier }) => specifier.text === from);
    const [first, ...rest] = own;
    if (!first || !breaks(style, own)) return [];
    const all = own.flatMap((list) => list.bindings.map((it) => ({ ...it, isType: it.isType || isTypeList(list) })));
    const [types, values] = [all.filter((it) => it.isType), all.filter((it) => !it.isType)];
    const print = (head: string, bindings: Binding[]): string[] =>
      bindings.length > 0
        ? [printList({ head, form: 'import', indent: '', wasMultiline: false }, from, bindings, layout)]
        : [];
    const lines =
      style === 'inline' && values.length > 0
        ? print('import', all)
        : [...print('import type', types), ...print('import', values)];
    return [replace(first.node, lines.join(layout.eol)), ...rest.map(({ node }) => layout.removeLines(node))];
  });
}

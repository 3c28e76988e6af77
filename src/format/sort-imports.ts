// Puts imports back in the order that the file had them in before we changed it.
import { ts } from 'ts-morph';
import { type Edit, join, type Part, replace, type Span, spanOf } from '../edit/edits.js';
import { stringOf } from '../syntax/nodes.js';
import type { Source } from '../syntax/source.js';
import type { Imported, ImportOrder, Specifier } from './import-orders.js';

type Element = ts.ImportSpecifier | ts.ExportSpecifier;

/** A statement with the comments that belong to it. */
interface Item extends Imported, Span {
  elements: readonly Element[];
  isExport: boolean;
  /** Counts the blank lines before it. */
  block: number;
}

/** A statement can move only if nothing but comments follow it on its line. */
const REST_OF_LINE = /^[ \t]*(\/\*(?:(?!\*\/).)*\*\/[ \t]*)*(\/\/.*)?(?=\r?\n|$)/;

function importedBy(node: ts.Statement): Omit<Item, keyof Span | 'block'> | undefined {
  const clause = ts.isImportDeclaration(node) ? node.importClause : undefined;
  if (!ts.isExportDeclaration(node) && !clause) return undefined;
  const from = stringOf((node as ts.ExportDeclaration).moduleSpecifier);
  if (from === undefined) return undefined;
  const bindings = clause ? clause.namedBindings : (node as ts.ExportDeclaration).exportClause;
  const elements: readonly Element[] = bindings && 'elements' in bindings ? bindings.elements : [];
  const isNamed = bindings !== undefined && 'elements' in bindings;
  return {
    from,
    elements,
    isExport: !clause,
    isType: (clause ?? (node as ts.ExportDeclaration)).isTypeOnly,
    form: clause?.name ? (bindings ? 'both' : 'default') : isNamed ? 'named' : 'namespace',
    names: [clause?.name, ...(isNamed ? elements.map((it) => it.name) : [bindings?.name])].flatMap(
      (it) => it?.text ?? [],
    ),
  };
}

/** Statements that may change places: nothing else stands between them, not even an import for its effects. */
function runsOf({ tree, text }: Source, order: ImportOrder): Item[][] {
  const runs: Item[][] = [];
  let [previous, block]: [Item | undefined, number] = [undefined, 0];
  for (const node of tree.statements) {
    const imported = importedBy(node);
    const rest = imported && REST_OF_LINE.exec(text.slice(node.end));
    if (!imported || !rest || (imported.isExport && !order.sortsExports)) {
      previous = undefined;
      continue;
    }
    const end = node.end + rest[0].length;
    const gap = text.slice(previous?.end ?? node.pos, node.getStart());
    const above = /(?<=^\s*\n)\S[\s\S]*/.exec(gap)?.[0] ?? '';
    const continues: boolean = previous?.isExport === imported.isExport && gap.includes('\n') && !/\n\s*\n/.test(above);
    // What stands above the first statement of a run is the file's header, unless it speaks of the next line.
    const lead: string = continues
      ? above
      : (/\/\/ *(@ts-(ignore|expect)|\S+-next-line|biome-ignore ).*\s*$/.exec(gap)?.[0] ?? '');
    if (/^[ \t\r]*\n\s*\n/.test(gap)) block++;
    previous = { ...imported, start: node.getStart() - lead.length, end, block };
    if (continues) runs.at(-1)?.push(previous);
    else runs.push([previous]);
  }
  return runs;
}

function blocksOf(run: Item[]): Item[][] {
  return [...new Set(run.map((it) => it.block))].map((block) => run.filter((it) => it.block === block));
}

function isSorted<T>(items: readonly T[], compare: (a: T, b: T) => number): boolean {
  return items.every((it, index) => index === 0 || compare(items[index - 1] as T, it) <= 0);
}

const comparing = (order: ImportOrder) => (a: Item, b: Item) =>
  order.group(a) - order.group(b) || order.statements(a, b);

function specifierOf(element: Element): Specifier {
  const imported = (element.propertyName ?? element.name).text;
  return { imported, local: ts.isExportSpecifier(element) ? imported : element.name.text, isType: element.isTypeOnly };
}

/** A statement that is new joins a neighbour of its own group, so that the blank lines stay between the groups. */
function sortRun(run: Item[], order: ImportOrder, known: Set<string>, eol: string): Edit[] {
  if (isSorted(run, comparing(order)) && !order.separatesGroups) return [];
  const sorted = run.toSorted(comparing(order));
  const old = sorted.filter((it) => known.has(it.from));
  const blockOf = (item: Item): number => {
    if (order.separatesGroups) return order.group(item);
    if (known.has(item.from)) return item.block;
    const peers = old.filter((it) => order.group(it) === order.group(item));
    const near = peers.length > 0 ? peers : old;
    return (near.findLast((it) => comparing(order)(it, item) <= 0) ?? near[0] ?? (run[0] as Item)).block;
  };
  const parts = sorted.flatMap((item, index): Part[] => {
    const previous = sorted[index - 1];
    const gap = !previous ? '' : blockOf(previous) === blockOf(item) ? eol : eol + eol;
    return [gap, { start: item.start, end: item.end }];
  });
  return [{ ...replace({ start: (run[0] as Item).start, end: (run.at(-1) as Item).end }, ...parts), layer: 2 }];
}

function sortNames(source: Source, before: Item[], after: Item[], orders: ImportOrder[]): Edit[] {
  const compare = orders
    .flatMap((order) => order.specifiers)
    .find((it) => before.every(({ elements }) => isSorted(elements.map(specifierOf), it)));
  return after.flatMap(({ elements }) => {
    const [first, last] = [elements[0], elements.at(-1)];
    if (!compare || !first || !last || isSorted(elements.map(specifierOf), compare)) return [];
    if (/\/[/*]/.test(first.parent.getText())) return [];
    const sorted = elements.toSorted((a, b) => compare(specifierOf(a), specifierOf(b)));
    const gap = source.text.slice(first.end, (elements[1] as Element).getStart());
    return replace(
      { start: first.getStart(), end: last.end },
      ...join(
        sorted.map((it) => [spanOf(it)]),
        gap,
      ),
    );
  });
}

/** Whether blank lines stood between the groups and nowhere else. With a single group, only the settings can tell. */
function separatedGroups(runs: Item[][], order: ImportOrder): boolean {
  const pairs = runs.flatMap((run) => run.slice(1).map((item, index) => [run[index] as Item, item] as const));
  const isBorder = ([a, b]: readonly [Item, Item]): boolean => order.group(a) !== order.group(b);
  const isKept = pairs.every((pair) => isBorder(pair) === (pair[0].block !== pair[1].block));
  return isKept && (order.separatesGroups === true || pairs.some(isBorder));
}

export interface Sorting {
  edits: Edit[];
  /** False where the file also kept an order with other groups, which would now give another result. */
  isSure: boolean;
}

/** Uses the first of `orders` that `before` kept, and leaves a file alone that kept none. */
export function sortImports(before: Source | undefined, after: Source, orders: ImportOrder[]): Sorting {
  const [first, ...others] = orders.flatMap((order) => {
    const [oldRuns, runs] = [before ? runsOf(before, order) : [], runsOf(after, order)];
    const keeps = (lists: Item[][]): boolean => lists.every((it) => isSorted(it, comparing(order)));
    const lists = keeps(oldRuns) ? runs : keeps(oldRuns.flatMap(blocksOf)) ? runs.flatMap(blocksOf) : undefined;
    const result = lists?.flatMap((it) => it.toSorted(comparing(order)).map(({ start }) => start)).join();
    return lists ? { order, oldRuns, lists, result } : [];
  });
  if (!first) return { edits: [], isSure: true };
  const { order, oldRuns, lists, result } = first;
  const eol = /\r?\n/.exec(after.text)?.[0] ?? '\n';
  const separatesGroups = order.separatesGroups !== false && separatedGroups(oldRuns, order);
  const known = new Set(oldRuns.flat().map((it) => it.from));
  return {
    edits: [
      ...lists.flatMap((run) => sortRun(run, { ...order, separatesGroups }, known, eol)),
      ...sortNames(after, oldRuns.flat(), lists.flat(), orders),
    ],
    isSure: others.every((it) => it.result === result || it.order.statements !== order.statements),
  };
}

// Edits a map of names to ranges, in JSON or YAML, and leaves every other byte as it is.
import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import { type Edit, insert, type Part, replace } from '../edit/edits.js';
import { yamlEntries } from './yaml.js';

export interface Entry {
  key: string;
  start: number;
  valueStart: number;
  end: number;
}

/** A range or a JSON object to set, or undefined to remove the entry. */
export type Updates = Map<string, string | undefined>;

function jsonNode(text: string, keys: string[]): Node | undefined {
  const tree = parseTree(text.replace(/^\uFEFF/, ' '));
  return tree && findNodeAtLocation(tree, keys);
}

export function jsonEntries(text: string, keys: string[]): Entry[] {
  const node = jsonNode(text, keys);
  return (node?.type === 'object' ? (node.children ?? []) : []).map(({ offset, length, children }) => ({
    key: children?.[0]?.value,
    start: offset,
    valueStart: children?.[1]?.offset ?? offset,
    end: offset + length,
  }));
}

/** The line break and indentation before `offset`, or a space if it is not first on its line. */
function gapBefore(text: string, offset: number): string {
  return (
    /\r?\n[ \t]*$/.exec(text.slice(Math.max(0, offset - 80), offset))?.[0] ?? (text[offset - 1] === ' ' ? ' ' : '')
  );
}

/** A new entry goes where the alphabet puts it, or beside `near` in a map that is not sorted. */
function rewrite(text: string, entries: Entry[], updates: Updates, near: string, isJson: boolean): Edit {
  const [first, last] = [entries[0] as Entry, entries.at(-1) as Entry];
  const mark = isJson ? '"' : (/['"]/.exec(text.slice(first.start, last.end))?.[0] ?? "'");
  const quoted = (value: string): string =>
    value.startsWith('{') || !(isJson || /^[@*>]/.test(value)) ? value : mark + value + mark;
  const colon = isJson ? text.slice(first.start, first.valueStart).replace(/^".*"/, '') : ': ';
  const separator = (isJson || !gapBefore(text, first.start).includes('\n') ? ',' : '') + gapBefore(text, last.start);
  const rows = entries.map((entry, index) => {
    const range = updates.get(entry.key);
    const between = index === 0 ? separator : text.slice((entries[index - 1] as Entry).end, entry.start);
    const body =
      range === undefined
        ? text.slice(entry.start, entry.end)
        : text.slice(entry.start, entry.valueStart) + quoted(range);
    return { key: entry.key, between, body };
  });
  const isSorted = entries.every(
    (entry, index) => index === 0 || (entries[index - 1] as Entry).key.localeCompare(entry.key, 'en') <= 0,
  );
  for (const [key, range] of [...updates].sort(([a], [b]) => a.localeCompare(b, 'en'))) {
    if (range === undefined || rows.some((row) => row.key === key)) continue;
    const index = rows.findIndex((row) =>
      isSorted ? row.key.localeCompare(key, 'en') > 0 : row.key === near && key.startsWith('@'),
    );
    const row = { key, between: separator, body: quoted(key) + colon + quoted(range) };
    const next = rows[index];
    // A comment above an entry, or behind the one before it, stays where it is.
    if (next && index > 0 && next.between.includes('#')) [row.between, next.between] = [next.between, separator];
    rows.splice(index < 0 ? rows.length : index, 0, row);
  }
  const parts: Part[] = [];
  for (const row of rows) {
    const isRemoved = updates.has(row.key) && updates.get(row.key) === undefined;
    if (!isRemoved) parts.push(parts.length > 0 ? row.between : '', row.body);
    else if (row.between.includes('#')) parts.push(row.between.trimEnd());
  }
  if (parts.length > 0) return replace({ start: first.start, end: last.end }, ...parts);
  const before = text.slice(0, first.start).trimEnd().length;
  return replace({ start: before, end: isJson ? text.indexOf('}', last.end) : last.end }, isJson ? '' : ' {}');
}

export function updateEntries(path: string, text: string, keys: string[], updates: Updates, near: string): Edit {
  const isJson = /\.jsonc?$/.test(path);
  const entries = isJson ? jsonEntries(text, keys) : yamlEntries(text, keys);
  if (entries.length > 0) return rewrite(text, entries, updates, near, isJson);

  const siblings = jsonEntries(text, keys.slice(0, -1));
  const anchor = siblings.findLast((entry) => /[dD]ependencies$/.test(entry.key)) ?? siblings.at(-1);
  const gap = anchor ? gapBefore(text, anchor.start) : ' ';
  const inner = gap.includes('\n') ? gap + gap.replace(/^\r?\n/, '') : gap;
  const rows = [...updates]
    .sort(([a], [b]) => a.localeCompare(b, 'en'))
    .map(([key, range]) => `${inner}"${key}": "${range}"`);
  const body = `{${rows.join(',')}${gap}}`;
  const empty = jsonNode(text, keys);
  if (empty) return replace({ start: empty.offset, end: empty.offset + empty.length }, body);
  return anchor
    ? insert(anchor.end, `,${gap}"${keys.at(-1)}": ${body}`)
    : insert(text.indexOf('{') + 1, ` "${keys.at(-1)}": ${body} `);
}

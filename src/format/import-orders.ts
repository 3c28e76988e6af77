// The orders that linters ask of imports.
import { isBuiltin } from 'node:module';

export interface Imported {
  from: string;
  isType: boolean;
  form: 'default' | 'namespace' | 'both' | 'named';
  /** The local names, in the order in which they are written. */
  names: string[];
}

export interface Specifier {
  imported: string;
  local: string;
  isType: boolean;
}

type Compare<T> = (a: T, b: T) => number;

export interface ImportOrder {
  /** Statements of a lower group come first. */
  group(statement: Imported): number;
  /** Orders the statements of a group. */
  statements: Compare<Imported>;
  /** The orders that names between braces may have. The first that the file kept counts. */
  specifiers: Compare<Specifier>[];
  /** Whether a blank line stands between groups. Where that is not known, the file shows it. */
  separatesGroups?: boolean;
  sortsExports?: boolean;
}

const byCode: Compare<string> = (a, b) => (a < b ? -1 : a > b ? 1 : 0);
const padded = (text: string): string => text.replace(/\d+/g, (digits) => digits.padStart(12, '0'));
const natural: Compare<string> = (a, b) => byCode(padded(a), padded(b));
const caseless: Compare<string> = (a, b) => natural(a.toLowerCase(), b.toLowerCase());

/** Biome 2 has punctuation first, then digits, then `A`, `a`, `B`, `b`. */
const ALPHABET = '_-,;:!?.\'"()[]{}@*/\\&#%`^+<=>|~$0123456789';
const weighted = (text: string): string =>
  padded(text).replace(/./g, (it) => {
    const isLetter = /[a-z]/i.test(it);
    const weight = isLetter ? 2 * it.toUpperCase().charCodeAt(0) + Number(it >= 'a') : ALPHABET.indexOf(it) + 1;
    return String.fromCharCode(weight);
  });
const interleaved: Compare<string> = (a, b) => byCode(weighted(a), weighted(b));

function firstMatch(from: string, patterns: RegExp[]): number {
  const index = patterns.findIndex((it) => it.test(from));
  return index < 0 ? patterns.length : index;
}

const named = (from: string): string => (isBuiltin(from) && !from.includes(':') ? `node:${from}` : from);
const parentsIn = (from: string): number => from.split('/').filter((it) => it === '..').length;

export const BIOME_1: ImportOrder = {
  group: ({ from }) =>
    firstMatch(named(from), [/^bun:/, /^node:/, /^npm:/, /^https?:/, /^[^./#][^:]*$/, /^\//, /^#/, /^\./]),
  statements: (a, b) => natural(a.from, b.from),
  specifiers: [(a, b) => natural(a.local, b.local)],
};

const FORMS: Imported['form'][] = ['namespace', 'both', 'default', 'named'];
const bySegment = (from: string): string => from.replaceAll('/', '\0');

export const BIOME_2: ImportOrder = {
  group: ({ from }) => firstMatch(from, [/^https?:/, /^\w+:/, /^(@[^/]|\w)/, /^[@#~$%]/, /^\//]),
  statements: (a, b) =>
    parentsIn(b.from) - parentsIn(a.from) ||
    interleaved(bySegment(a.from), bySegment(b.from)) ||
    Number(b.isType) - Number(a.isType) ||
    FORMS.indexOf(a.form) - FORMS.indexOf(b.form),
  specifiers: [(a, b) => interleaved(a.local, b.local)],
  sortsExports: true,
};

export interface PatternOptions {
  importOrder?: string[];
  importOrderSeparation?: boolean;
  importOrderSortSpecifiers?: boolean;
  importOrderCaseInsensitive?: boolean;
}

/** The order of @trivago/prettier-plugin-sort-imports. */
export function byPatterns(options: PatternOptions): ImportOrder {
  const { importOrder: patterns = [], importOrderSeparation, importOrderSortSpecifiers } = options;
  const compare = options.importOrderCaseInsensitive ? caseless : natural;
  const matches = (pattern: string, from: string): boolean => {
    try {
      return new RegExp(pattern).test(from);
    } catch {
      return false;
    }
  };
  return {
    group: ({ from }) => {
      const index = patterns.findIndex((it) => matches(it, from));
      return index < 0 ? patterns.indexOf('<THIRD_PARTY_MODULES>') : index;
    },
    statements: (a, b) => compare(a.from, b.from),
    specifiers: importOrderSortSpecifiers ? [(a, b) => compare(a.local, b.local)] : [],
    separatesGroups: importOrderSeparation ?? false,
  };
}

const ANY_SPECIFIERS: Compare<Specifier>[] = [
  (a, b) => caseless(a.imported, b.imported),
  (a, b) => Number(a.isType) - Number(b.isType) || caseless(a.imported, b.imported),
  (a, b) => byCode(a.local, b.local),
];

const bySource: Compare<Imported> = (a, b) => caseless(a.from, b.from);
const alphabetical = (group: ImportOrder['group'], separatesGroups?: boolean): ImportOrder => ({
  group,
  statements: bySource,
  specifiers: ANY_SPECIFIERS,
  separatesGroups,
});
const byDistance = ({ from }: Imported): number => firstMatch(named(from), [/^node:/, /^(@[^/]|\w)/, /^[^.]/, /^\.\./]);
const NAMES_ONLY: ImportOrder = { group: () => 0, statements: () => 0, specifiers: ANY_SPECIFIERS };
const memberSyntax = ({ form, names }: Imported): number => (form === 'namespace' ? 0 : names.length > 1 ? 1 : 2);

/** Their options are code, so each comes with the orders that it is commonly set to. */
const SORTERS: [RegExp, (config: string) => ImportOrder[]][] = [
  [
    /simple-import-sort/,
    () => [
      {
        ...alphabetical(({ from }) => firstMatch(from, [/^node:/, /^@?\w/, /^[^.]/]), true),
        statements: (a, b) => caseless(a.from, b.from) || Number(b.isType) - Number(a.isType),
      },
    ],
  ],
  [
    /import(-x)?\/order|perfectionist|@antfu\/eslint-config|@ianvs\/prettier-plugin-sort-imports/,
    (config) => {
      const separates = /newlines-?between\W+always/i.test(config) || undefined;
      const typesFirst = (it: Imported): number => (it.isType ? -1 : byDistance(it));
      const typesLast = (it: Imported): number => (it.isType ? 9 : byDistance(it));
      const groups = /antfu/.test(config) ? [typesFirst, byDistance] : [byDistance, typesFirst, typesLast];
      const orders = groups.map((group) => alphabetical(group, separates));
      return [...orders, ...orders.map((order) => ({ ...order, statements: () => 0 }))];
    },
  ],
  [/prettier-plugin-organize-imports/, () => [alphabetical(({ from }) => Number(from.startsWith('.')))]],
  [
    /["']sort-imports["']?\s*:(?!\s*\[?\s*(["']off|0))/,
    (config) => {
      const isCaseless = /ignoreCase\W+true/.test(config);
      const compare: Compare<string> = (a, b) => (isCaseless ? byCode(a.toLowerCase(), b.toLowerCase()) : byCode(a, b));
      const names: ImportOrder = {
        ...NAMES_ONLY,
        separatesGroups: false,
        specifiers: [(a, b) => compare(a.local, b.local)],
      };
      if (/ignoreDeclarationSort\W+true/.test(config)) return [names];
      return [{ ...names, group: memberSyntax, statements: (a, b) => compare(a.names[0] ?? '', b.names[0] ?? '') }];
    },
  ],
];

/** The orders that ESLint or a plugin may ask for, the likeliest first. */
export function linterOrders(config: string): ImportOrder[] {
  return SORTERS.flatMap(([sign, orders]) => (sign.test(config) ? orders(config) : []));
}

// The checks of strings, numbers and arrays that zod 3 and zod 4 agree on.
import { Some } from './constants.js';
import { CHANGED, REFUSED } from './traits.js';

interface Check {
  /** How many arguments come before the message. */
  operands: number;
  /** What the check makes of a constant. */
  run(value: unknown, operand: unknown): unknown;
}

function check<Value, Operand>(operands: number, passes?: (value: Value, operand: Operand) => boolean): Check {
  return {
    operands,
    run(value, operand) {
      const isKnown =
        !(value instanceof Some) && (operands === 0 || (operand !== undefined && !(operand instanceof Some)));
      return isKnown && passes?.(value as Value, operand as Operand) ? value : REFUSED;
    },
  };
}

function change(method: 'trim' | 'toLowerCase' | 'toUpperCase'): Check {
  return { operands: 0, run: (value) => (typeof value === 'string' ? value[method]() : CHANGED) };
}

const LENGTHS: Record<string, Check> = {
  min: check<string, number>(1, (value, bound) => [...value].length >= bound),
  max: check<string, number>(1, (value, bound) => value.length <= bound),
  length: check<string, number>(1, (value, size) => value.length === size && [...value].length === size),
  nonempty: check<string, never>(0, (value) => value.length > 0),
};

export const CHECKS: Record<string, Record<string, Check>> = {
  array: LENGTHS,
  date: { min: check(1), max: check(1) },
  string: {
    ...LENGTHS,
    regex: check<string, RegExp>(1, (value, pattern) => pattern.test(value)),
    startsWith: check<string, string>(1, (value, text) => value.startsWith(text)),
    endsWith: check<string, string>(1, (value, text) => value.endsWith(text)),
    includes: check<string, string>(1, (value, text) => value.includes(text)),
    email: check<string, never>(0, (value) => /^[a-z\d]+@[a-z\d]+\.[a-z]{2,}$/.test(value)),
    url: check<string, never>(0, (value) => /^https?:\/\/\S+$/.test(value) && URL.canParse(value)),
    uuid: check(0),
    date: check(0),
    time: check(0),
    base64: check(0),
    trim: change('trim'),
    toLowerCase: change('toLowerCase'),
    toUpperCase: change('toUpperCase'),
  },
  number: {
    min: check<number, number>(1, (value, bound) => value >= bound),
    gte: check<number, number>(1, (value, bound) => value >= bound),
    gt: check<number, number>(1, (value, bound) => value > bound),
    max: check<number, number>(1, (value, bound) => value <= bound),
    lte: check<number, number>(1, (value, bound) => value <= bound),
    lt: check<number, number>(1, (value, bound) => value < bound),
    multipleOf: check<number, number>(1, (value, step) => value % step === 0),
    int: check<number, never>(0, Number.isSafeInteger),
    finite: check<number, never>(0, Number.isFinite),
    positive: check<number, never>(0, (value) => value > 0),
    negative: check<number, never>(0, (value) => value < 0),
    nonnegative: check<number, never>(0, (value) => value >= 0),
    nonpositive: check<number, never>(0, (value) => value <= 0),
  },
};

/** Differences that are too common to stand in the way, by the type and the check that they apply to. */
export const ACCEPTED: [members: RegExp, difference: string][] = [
  [/./, 'default error messages are reworded'],
  [/ number$/, 'z.number() rejects Infinity'],
  [/ int$/, '.int() rejects unsafe integers'],
  [/ url$/, '.url() trims its input'],
  [/^string (min|max|length)$/, 'string lengths count code points'],
];

// Each use of zod 3, held against what zod 4 does with it.
import { ts } from 'ts-morph';
import { type Edit, replace, wrap } from '../../src/edit/edits.js';
import type { Layout } from '../../src/edit/layout.js';
import {
  type Access,
  callOf,
  isFunction,
  keyOf,
  methodName,
  numberOf,
  outermost,
  propertyOf,
  propertyValue,
  receiverOf,
  stringOf,
  unwrap,
} from '../../src/syntax/nodes.js';

/** Safe, safe after an exact rewrite, or why neither. */
export type Verdict = undefined | { rewrite: Edit[] } | { obstacle: string };

export interface Use {
  access: Access;
  name: string;
  /** The steps from the import to the receiver, such as `.z.string().min()`. */
  chain: string;
  layout: Layout;
  /** Whether any schema of the package has a default. */
  hasDefaults: boolean;
}

const SAFE = new Set(
  `z string number boolean null object enum nativeEnum literal array union discriminatedUnion lazy preprocess coerce shape
  options min max length gt gte lt lte positive negative nonnegative nonpositive int finite multipleOf regex startsWith
  endsWith includes email url time base64 trim toLowerCase toUpperCase describe optional nullable nullish passthrough
  strict merge extend pick omit catch transform brand readonly or refine partial`.split(/\s+/),
);
const PLAIN_CHAIN =
  /^(\.z)?\.(string|number|boolean|enum|literal|array)\(\)(\.(describe|optional|nullable|int|min|max|positive|nonnegative)\(\))*$/;

/** Differences that are too common to stand in the way, by the member that they apply to. */
export const ACCEPTED: [members: RegExp, difference: string][] = [
  [/./, 'default error messages are reworded'],
  [/^number$/, 'z.number() rejects Infinity'],
  [/^int$/, '.int() rejects unsafe integers'],
  [/^url$/, '.url() trims its input'],
  [/^string (min|max|length)$/, 'string lengths count code points'],
];

const nameNode = (access: Access): ts.Node =>
  ts.isPropertyAccessExpression(access) ? access.name : access.argumentExpression;

/** Whether parsing the default gives it back, so that zod 4 can skip that step. */
function parsesToItself({ access, chain }: Use, value: ts.Node | undefined): boolean {
  const literal = value && unwrap(value);
  if (!literal || !PLAIN_CHAIN.test(chain)) return false;
  const isEmptyList = ts.isArrayLiteralExpression(literal) && literal.elements.length === 0;
  if (/\.array\(/.test(chain) && !isEmptyList) return false;
  const size = isEmptyList ? 0 : (numberOf(literal) ?? stringOf(literal)?.length);
  if (!/\.(int|min|max|positive|nonnegative)\(/.test(chain)) return true;
  for (
    let link = unwrap(access.expression);
    size !== undefined && ts.isCallExpression(link);
    link = unwrap(receiverOf(link) ?? access)
  ) {
    const [method = '', bound] = [methodName(link), numberOf(link.arguments[0]) ?? Number.NaN];
    const holds: Record<string, boolean> = {
      int: Number.isInteger(size),
      min: size >= bound,
      max: size <= bound,
      positive: size > 0,
      nonnegative: size >= 0,
    };
    if (holds[method] === false) return false;
    if (/^(string|number|array)$/.test(method)) return true;
  }
  return false;
}

/** The later call in the same chain that lets `undefined` past a default in zod 3. */
function isShadowed(call: ts.CallExpression): boolean {
  const next = ts.isPropertyAccessExpression(call.parent) ? callOf(call.parent) : undefined;
  const method = next && methodName(next);
  return (
    next !== undefined && (method === 'optional' || method === 'nullish' || (method === 'describe' && isShadowed(next)))
  );
}

function defaultVerdict(use: Use, call: ts.CallExpression): Verdict {
  const [value] = call.arguments;
  if (!value) return { obstacle: '.default() with no value' };
  if (!isShadowed(call))
    return parsesToItself(use, value) ? undefined : { rewrite: [replace(nameNode(use.access), 'prefault')] };
  if (isFunction(unwrap(value))) return { obstacle: '.default(fn).optional()' };
  return { rewrite: [replace(nameNode(use.access), 'meta'), replace(value, ...use.layout.braces('default: ', value))] };
}

function messagesVerdict({ name, layout }: Use, call: ts.CallExpression): Verdict {
  const isFactory = /^(string|number|boolean)$/.test(name);
  const last =
    call.arguments.length > (isFactory || /^(int|email|url)$/.test(name) ? 0 : 1)
      ? unwrap(call.arguments.at(-1) as ts.Node)
      : undefined;
  if (
    !last ||
    ts.isStringLiteralLike(last) ||
    ts.isTemplateExpression(last) ||
    /^(preprocess|discriminatedUnion)$/.test(name)
  )
    return undefined;
  if (!ts.isObjectLiteralExpression(last)) return { obstacle: `computed options of .${name}()` };
  const keys = last.properties.map((property) => keyOf(property.name) ?? 'spread');
  if (keys.every((key) => key === 'path' || (key === 'message' && !isFactory))) return undefined;
  const other = keys.find((key) => key !== 'required_error' && key !== 'invalid_type_error');
  if (other || !isFactory || layout.commentsIn({ start: last.getStart(), end: last.end }).length > 0)
    return { obstacle: `the ${other ?? keys[0]} option` };
  const [missing, wrong] = ['required_error', 'invalid_type_error'].map((key) => {
    const property = propertyOf(last, key);
    return property ? propertyValue(property) : 'undefined';
  }) as [ts.Node | string, ts.Node | string];
  const test = `error: (issue) => (issue.code !== ${layout.string('invalid_type')} ? undefined : issue.input === undefined ? `;
  return { rewrite: [replace(last, ...layout.braces(test, missing, ' : ', wrong, ')'))] };
}

function recordVerdict({ access }: Use, call: ts.CallExpression): Verdict {
  const [first, second] = call.arguments;
  if (!first) return { obstacle: 'z.record() with no value' };
  if (!second) return { rewrite: [wrap(first, `${access.expression.getText()}.string(), `, '')] };
  const key = first.getText();
  if (/^\w+\.string\(/.test(key)) return undefined;
  return /^\w+\.enum\(/.test(key)
    ? { rewrite: [replace(nameNode(access), 'partialRecord')] }
    : { obstacle: 'z.record() with such keys' };
}

/** zod 3 lets a key of `any` or `unknown` be left out. */
function anyVerdict({ name }: Use, call: ts.CallExpression): Verdict {
  let end: ts.CallExpression = call;
  for (let next = callOf(end.parent); next && receiverOf(next) === end; next = callOf(end.parent)) {
    if (/^(optional|nullish|default|array)$/.test(methodName(next) ?? '')) return undefined;
    end = next;
  }
  const { parent } = outermost(end);
  if (ts.isPropertyAssignment(parent)) return { rewrite: [wrap(end, '', '.optional()')] };
  return /^(record|array|request|sendRequest)$/.test(methodName(parent) ?? '')
    ? undefined
    : { obstacle: `z.${name}() that may be a key` };
}

export function verdictOn(use: Use): Verdict {
  const { access, name, chain } = use;
  const call = callOf(access);
  if (chain.endsWith('.shape') || /\.(enum|options)$/.test(chain)) return undefined;
  if (chain.endsWith('.coerce') && name !== 'number') return { obstacle: `z.coerce.${name}()` };
  if (call && name === 'default') return defaultVerdict(use, call);
  if (call && name === 'record') return recordVerdict(use, call);
  if (call && (name === 'any' || name === 'unknown')) return anyVerdict(use, call);
  if (call && name === 'uuid') return { rewrite: [replace(nameNode(access), 'guid')] };
  if (name === 'date' && /\.string\(/.test(chain)) return undefined;
  if (!SAFE.has(name)) return { obstacle: `.${name}${call ? '()' : ''}` };
  if (name === 'partial' && use.hasDefaults) return { obstacle: '.partial() over defaults' };
  if (name === 'strict' && call?.arguments.length) return { obstacle: '.strict() with a message' };
  if (/^(partial|extend|strict|passthrough|merge|pick|omit)$/.test(name) && chain.includes('.describe('))
    return { obstacle: `.describe() before .${name}()` };
  const isAdjacent =
    /\.default\([\s\S]*\)$/.test(access.expression.getText()) && /\.default\(\)(\.describe\(\))*$/.test(chain);
  if (/^(optional|nullish)$/.test(name) && chain.includes('.default(') && !isAdjacent)
    return { obstacle: `.${name}() over a default` };
  return call ? messagesVerdict(use, call) : undefined;
}

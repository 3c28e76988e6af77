// zod 3 parses a default and lets `.optional()` hide it. zod 4 does neither.
import { ts } from 'ts-morph';
import { remove, replace } from '../../../src/edit/edits.js';
import type { Layout } from '../../../src/edit/layout.js';
import { accessOn, callOf, isFunction, methodName, receiverOf, unwrap } from '../../../src/syntax/nodes.js';
import { sourceOf } from '../../../src/syntax/source.js';
import type { Tracer } from '../../../src/trace/index.js';
import { valuesOf } from './constants.js';
import type { Verdict } from './messages.js';
import { around, REFUSED, type Traits } from './traits.js';

export interface Judgement extends Verdict {
  /** Undefined for a schema that cannot be traced. */
  traits: Traits | undefined;
}

/** Whether a later call in the same chain lets an absent key past the default. */
function isHidden(call: ts.CallExpression): boolean {
  const next = callOf(accessOn(call) ?? call);
  const method = next && methodName(next);
  return (
    method === 'optional' || method === 'nullish' || (method === 'describe' && isHidden(next as ts.CallExpression))
  );
}

/** The `.optional()` in front of a default, which does nothing there. */
function optionalBefore(call: ts.CallExpression): ts.CallExpression | undefined {
  const link = receiverOf(call);
  if (!link || !ts.isCallExpression(link)) return undefined;
  return methodName(link) === 'optional' ? link : methodName(link) === 'describe' ? optionalBefore(link) : undefined;
}

function parsesToItself(value: unknown, parsed: unknown): boolean {
  if (!Array.isArray(value) || !Array.isArray(parsed)) return value === parsed;
  return value.every((item, index) => typeof item !== 'object' && item === parsed[index]);
}

export function judgeDefault(trace: Tracer, layout: Layout, call: ts.CallExpression, inner: Traits): Judgement {
  const [argument] = call.arguments;
  const { name } = unwrap(call.expression) as ts.PropertyAccessExpression;
  const unlisted = { at: name, what: '.default() in an output schema', asInput: false };
  const traits = around(inner, 'default', { missing: 'filled', unlisted });
  if (!argument) return { traits, obstacle: '.default() with no value' };
  const values = valuesOf(trace, argument);
  if (isHidden(call)) {
    if (isFunction(unwrap(argument))) return { traits: inner, obstacle: '.optional() over a computed default' };
    return {
      traits: around(inner, 'meta'),
      rewrite: [replace(name, 'meta'), replace(argument, ...layout.braces('default: ', argument))],
    };
  }
  // With a default that is undefined or invalid, zod 3 demands the key.
  if (values.some((value) => value === undefined || inner.parse(value) === REFUSED))
    return { traits, obstacle: 'a default that may be undefined, or may not fit its schema' };
  if (values.every((value) => parsesToItself(value, inner.parse(value)))) return { traits };
  const rewrite = [replace(name, 'prefault')];
  if (inner.missing !== 'kept' || !sourceOf(call).isTypeScript) return { traits, rewrite };
  // `.optional().prefault()` would leave `undefined` in the type.
  const optional = optionalBefore(call);
  if (!optional) return { traits, obstacle: 'a default over an optional schema that changes it' };
  return { traits, rewrite: [...rewrite, remove({ start: (receiverOf(optional) as ts.Node).end, end: optional.end })] };
}

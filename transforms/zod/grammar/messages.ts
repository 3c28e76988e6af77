// The last argument of a zod call, which holds its error messages.
import { ts } from 'ts-morph';
import { type Edit, replace, wrap } from '../../../src/edit/edits.js';
import type { Layout } from '../../../src/edit/layout.js';
import { keyOf, propertyOf, propertyValue, unwrap } from '../../../src/syntax/nodes.js';
import { kindsOf, type Tracer } from '../../../src/trace/index.js';

/** The same on zod 4, the same after these edits, or what may differ. */
export interface Verdict {
  rewrite?: Edit[];
  obstacle?: string;
}

/** For a check or a refinement, whose message comes after `operands` other arguments. */
export function messageVerdict(trace: Tracer, call: ts.CallExpression, name: string, operands: number): Verdict {
  const last = call.arguments[operands];
  const options = last && unwrap(last);
  if (!options) return {};
  if (!ts.isObjectLiteralExpression(options))
    return [...kindsOf(trace, trace.shallow(options))].join() === 'text'
      ? {}
      : { obstacle: `computed options of .${name}()` };
  const other = options.properties
    .map((it) => keyOf(it.name) ?? 'spread')
    .find((key) => key !== 'message' && key !== 'path');
  return other ? { obstacle: `the ${other} option of .${name}()` } : {};
}

/** For a function such as `z.string()`, which zod 4 gives other options. */
export function optionsVerdict(layout: Layout, call: ts.CallExpression, name: string, operands: number): Verdict {
  const options = call.arguments[operands];
  if (!options) return {};
  if (!ts.isObjectLiteralExpression(options)) return { obstacle: `computed options of z.${name}()` };
  const keys = options.properties.map((it) => keyOf(it.name) ?? 'spread');
  const [missing, wrong, description] = ['required_error', 'invalid_type_error', 'description'].map((key) => {
    const property = propertyOf(options, key);
    return property && propertyValue(property);
  });
  const other = keys.find(
    (key) => key !== 'description' && (operands > 0 || !/^(required|invalid_type)_error$/.test(key)),
  );
  if (other || /\/[/*]/.test(options.getText().replace(/(['"`]).*?\1/g, '')))
    return { obstacle: `the ${other ?? keys[0]} option of z.${name}()` };
  const test = `error: (issue) => (issue.code !== ${layout.string('invalid_type')} ? undefined : issue.input === undefined ? `;
  const rest =
    missing || wrong
      ? replace(options, ...layout.braces(test, missing ?? 'undefined', ' : ', wrong ?? 'undefined', ')'))
      : layout.removeItem(options, call.arguments);
  return { rewrite: [rest, ...(description ? [wrap(call, '', `.describe(${description.getText()})`)] : [])] };
}

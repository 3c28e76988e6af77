// v2 holds `structuredContent` to the type of the output schema. v1 took any object.
import { ts } from 'ts-morph';
import { isFunction, keyOf, propertyOf, propertyValue, returnedBy, unwrap } from '../../src/syntax/nodes.js';
import { findSdk, isZod, nodesOf, type Tracer, type Value } from '../../src/trace/index.js';
import type { Slot } from './slots.js';

const PRIMITIVE_FIELD =
  /^(?:\.z)?\.(string|number|boolean)\(\)(?:\.(?:describe|int|min|max|positive|nonnegative)\(\))*$/;

function typeOf(value: Value): string | undefined {
  if (value.kind === 'primitive') return value.type;
  if (value.kind !== 'node') return undefined;
  return ts.isStringLiteralLike(value.node) ? 'string' : ts.isNumericLiteral(value.node) ? 'number' : undefined;
}

/** Whether a result is written in place, with just the fields of a shape of strings, numbers and booleans. */
function plainlyFits(trace: Tracer, returned: ts.Node, shape: ts.ObjectLiteralExpression): boolean {
  const result = unwrap(returned);
  if (result !== returned && !ts.isParenthesizedExpression(returned)) return false;
  if (!ts.isObjectLiteralExpression(result) || result.properties.some(ts.isSpreadAssignment)) return false;
  const [isError, content] = ['isError', 'structuredContent']
    .map((key) => propertyOf(result, key))
    .map((it) => it && propertyValue(it));
  if (isError) return isError.kind === ts.SyntaxKind.TrueKeyword;
  if (!content || !ts.isObjectLiteralExpression(content) || content.properties.length !== shape.properties.length)
    return false;
  return shape.properties.every((field) => {
    const wanted = PRIMITIVE_FIELD.exec(trace.shallow(propertyValue(field)).find(isZod)?.path ?? '')?.[1];
    const given = propertyOf(content, keyOf(field.name) ?? '');
    const values = given ? trace.shallow(propertyValue(given)) : [];
    return wanted !== undefined && values.length > 0 && values.every((value) => typeOf(value) === wanted);
  });
}

/** Whether the handler beside an output schema might not compile against it. */
export function mayMisfitOutput(trace: Tracer, { key, call, values, v1 }: Slot): boolean {
  const handler = key === 'outputSchema' ? call.arguments[2] : undefined;
  if (!handler) return false;
  const functions = nodesOf(trace.values(handler), isFunction);
  const results = functions.flatMap(returnedBy);
  // Code that is on v2 already is left as strict as it is, unless it cannot compile.
  if (!v1)
    return [...functions.flatMap(({ type }) => (type ? trace.type(type) : [])), ...results.flatMap(trace.shallow)].some(
      (it) => findSdk([it], 'CallToolResult'),
    );
  const [shape, another] = nodesOf(values, ts.isObjectLiteralExpression);
  const isInline = isFunction(handler) && !handler.type;
  return !(isInline && shape && !another && results.every((returned) => plainlyFits(trace, returned, shape)));
}

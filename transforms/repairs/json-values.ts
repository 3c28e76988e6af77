import { ts } from 'ts-morph';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Change, Repair, Rule } from '../../src/rule/rule.js';
import { accessOn, callOf, isAccess, keyOf, methodName } from '../../src/syntax/nodes.js';
import { castTo, DOES_NOT_FIT } from './casts.js';
import { callAt, targetTypeOf, valueAt } from './places.js';

/** Differences that exist only in the types: a value that passed on v1 is handled the same on v2. */
const ONLY_IN_TYPES =
  /\bJSON(Value|Object|Array)\b|to type '(\{ \[x: string\]: )?string \| number \| boolean \| \(|^Types of property '(structuredContent|inputSchema|outputSchema|_meta)'|^Type 'string' is not assignable to type '"|^Index signature for type 'string' is missing/;

const READS_INTO_JSON = [2339, 2531, 2533, 7053, 18047, 18049];

/** The value whose member is read, if the compiler objects that JSON need not have members. */
function jsonReadAt(node: ts.Node, [first = '']: string[]): ts.Node | undefined {
  if (/possibly 'null'/.test(first)) return /Schema\b/.test(node.getText()) && accessOn(node) ? node : undefined;
  const access = isAccess(node) ? node : node.parent;
  return /type '(string \| number \| boolean \| \(|JSONValue)/.test(first) && isAccess(access)
    ? access.expression
    : undefined;
}

/** A record for each member that is read in turn. */
function recordFor(node: ts.Node): string {
  const access = accessOn(node);
  return access && !callOf(access) ? `Record<string, ${recordFor(access)}>` : 'unknown';
}

export const jsonValues: Rule = {
  id: 'json-values',
  summary: 'Keep free-form data compiling where v2 types it as JSON',
  details:
    'v1 typed schemas, metadata and experimental capabilities as any object. A value that no longer fits gets a cast to the type of its place.',
  repair(node, { code, lines }, { layout }): Repair | undefined {
    const read = READS_INTO_JSON.includes(code) ? jsonReadAt(node, lines) : undefined;
    if (read)
      return { at: read, message: 'v2 types this value as any JSON', ways: [[castTo(read, () => recordFor(read))]] };
    const isHandler = callAt(node, (it) => methodName(it) === 'setRequestHandler') !== undefined;
    const value =
      DOES_NOT_FIT.includes(code) && !isHandler && lines.some((line) => ONLY_IN_TYPES.test(line))
        ? valueAt(node)
        : undefined;
    if (!value) return undefined;
    const ways: Change[][] = [];
    // The compiler points at the innermost part that does not fit. One cast of a whole schema serves all its parts.
    const isSchema = (it: ts.Node): boolean =>
      /^(in|out)putSchema$/.test(keyOf((it.parent as ts.PropertyAssignment).name) ?? '');
    const schema = ts.findAncestor(value, (it) => (ts.isStatement(it) ? 'quit' : ts.isExpression(it) && isSchema(it)));
    const ofTool = ({ imports }: FileContext): string => `${imports.type('Tool')}[${layout.string('inputSchema')}]`;
    if (schema) ways.push([castTo(schema, ofTool)]);
    const target = targetTypeOf(schema ?? value, (text) => layout.string(text));
    if (target) ways.push([castTo(schema ?? value, () => target)]);
    else if (!schema) ways.push([castTo(value, ({ imports }) => imports.type('JSONObject'))]);
    return { at: schema ?? value, message: 'v2 types this value more narrowly', ways };
  },
};

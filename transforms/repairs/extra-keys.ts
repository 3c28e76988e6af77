import { ts } from 'ts-morph';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Change, Repair, Rule } from '../../src/rule/rule.js';
import { contains, propertyOf, propertyValue } from '../../src/syntax/nodes.js';
import { castTo, DOES_NOT_FIT } from './casts.js';
import { targetTypeOf } from './places.js';

const message = 'The type of this object takes no other keys in v2';
const UNKNOWN_KEY = [2353, 2559, 2561];
/** Data that a server sends as it is, by how the compiler starts its type. Blocks of content are not: v2 drops their other keys. */
const SENT_AS_IT_IS: [RegExp, string][] = [
  [/^\{ title\?: [^;]*; readOnlyHint/, 'ToolAnnotations'],
  [/^\{ uriTemplate: /, 'ResourceTemplateType'],
  [/^\{ uri: (?!.*type: ")/, 'Resource'],
  [/^\{ description\?: [^;]*; arguments\?/, 'Prompt'],
  [/^\{ (description\?: [^;]*; )?inputSchema: /, 'Tool'],
  [/^\{ name: string; description\?: [^;]*; required\?/, 'PromptArgument'],
  [/^\{ version: string; /, 'Implementation'],
];

const castAs = (node: ts.Node, type: string): Change[] => [castTo(node, ({ imports }) => imports.type(type))];

/** The `capabilities` option of a server or a client, if the node is in it. */
function inCapabilities(node: ts.Node, { trace }: FileContext): Repair | undefined {
  const creation = ts.findAncestor(node, (it) => (ts.isStatement(it) ? 'quit' : ts.isNewExpression(it))) as
    | ts.NewExpression
    | undefined;
  const peer = creation && trace.sdk(creation, /^(McpServer|Server|Client)$/);
  const options = creation?.arguments?.[1];
  if (!peer || !options || !contains(options, node)) return undefined;
  const property = ts.isObjectLiteralExpression(options) ? propertyOf(options, 'capabilities') : undefined;
  if (!property || !contains(property, node)) return undefined;
  const at = propertyValue(property);
  return {
    at,
    message,
    ways: [
      castAs(at, peer.path === 'Client' ? 'ClientCapabilities' : 'ServerCapabilities'),
      [castTo(at, () => 'object')],
    ],
  };
}

export const extraKeys: Rule = {
  id: 'extra-keys',
  summary: 'Keep unknown keys in capabilities, server info and lists compiling',
  details: 'Older v1 releases typed these objects as open. They get a cast, so that the same keys are still passed.',
  repair(node, { code, lines }, file): Repair | undefined {
    const capabilities = [...UNKNOWN_KEY, ...DOES_NOT_FIT].includes(code) ? inCapabilities(node, file) : undefined;
    const literal = node.parent?.parent;
    if (capabilities || !UNKNOWN_KEY.includes(code) || !literal || !ts.isObjectLiteralExpression(literal))
      return capabilities;
    const expected = /exist in type '(.*)/.exec(lines.at(-1) ?? '')?.[1] ?? '';
    const [, type] = SENT_AS_IT_IS.find(([start]) => start.test(expected)) ?? [];
    const target = type && targetTypeOf(literal, (text) => file.layout.string(text));
    if (!type) return undefined;
    return { at: literal, message, ways: [castAs(literal, type), target ? [castTo(literal, () => target)] : []] };
  },
};

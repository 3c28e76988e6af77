import { ts } from 'ts-morph';
import type { Repair, Rule } from '../../src/rule/rule.js';
import { keyOf, propertyOf, propertyValue } from '../../src/syntax/nodes.js';
import { castTo } from './casts.js';

const message = 'The type of this object takes no other keys in v2';
/** A tool, prompt or resource in a list, which a server sends as it is. Not a block of content, whose other keys v2 drops. */
const LIST_ENTRY = /in type '\{ (uri|uriTemplate|description\?|name|inputSchema): (?!.*type: ")/;
const UNKNOWN_KEY = [2353, 2561];

export const extraKeys: Rule = {
  id: 'extra-keys',
  summary: 'Keep unknown keys in capabilities, server info and lists compiling',
  details: 'Older v1 releases typed these objects as open. They get a cast, so that the same keys are still passed.',
  repair(node, { code, lines }, { trace }): Repair | undefined {
    const entry = UNKNOWN_KEY.includes(code) && LIST_ENTRY.test(lines[0] ?? '') ? node.parent.parent : undefined;
    if (entry && ts.isObjectLiteralExpression(entry) && !ts.isNewExpression(entry.parent)) {
      const types = propertyOf(entry, 'uri')
        ? ['Resource']
        : propertyOf(entry, 'uriTemplate')
          ? ['ResourceTemplateType']
          : ['Tool', 'Prompt'];
      return { at: entry, message, ways: types.map((type) => [castTo(entry, ({ imports }) => imports.type(type))]) };
    }
    const creation = UNKNOWN_KEY.includes(code)
      ? ts.findAncestor(node, (it) => (ts.isStatement(it) ? 'quit' : ts.isNewExpression(it)))
      : undefined;
    const peer = creation && ts.isNewExpression(creation) && trace.sdk(creation, /^(McpServer|Server|Client)$/);
    if (!peer) return undefined;
    const [info, options] = creation.arguments ?? [];
    // Capabilities in the wrong argument are a fault at run time, which a cast would only hide.
    if (node.parent.parent === info)
      return keyOf(node) === 'capabilities' && !options
        ? undefined
        : { at: info, message, ways: [[castTo(info, (file) => file.imports.type('Implementation'))]] };
    const property = options && ts.isObjectLiteralExpression(options) ? propertyOf(options, 'capabilities') : undefined;
    if (!property || node.pos < property.pos || node.end > property.end) return undefined;
    const [at, type] = [propertyValue(property), peer.path === 'Client' ? 'ClientCapabilities' : 'ServerCapabilities'];
    return { at, message, ways: [[castTo(at, (file) => file.imports.type(type))], [castTo(at, () => 'object')]] };
  },
};

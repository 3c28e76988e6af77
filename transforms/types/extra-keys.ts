import { ts } from 'ts-morph';
import { wrap } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { CAPABILITY_KEYS, IMPLEMENTATION_KEYS } from '../../src/sdk/protocol.js';
import { isAccess, keyOf, propertyOf, propertyValue } from '../../src/syntax/nodes.js';

const message = 'The type of this object takes no other keys in v2';

function hasOtherKeys(node: ts.Node | undefined, known: string[]): node is ts.ObjectLiteralExpression {
  return (
    node !== undefined &&
    ts.isObjectLiteralExpression(node) &&
    node.properties.some((it) => it.name && !known.includes(keyOf(it.name) ?? ''))
  );
}

function* capabilityFixes(file: FileContext, capabilities: ts.Node, side: 'server' | 'client'): Iterable<Report> {
  const known = CAPABILITY_KEYS[side];
  if (!ts.isObjectLiteralExpression(capabilities)) return;
  const nested = capabilities.properties.filter((it) => {
    const inner = known[keyOf(it.name) ?? ''];
    return inner && hasOtherKeys(propertyValue(it), inner);
  });
  const loose = hasOtherKeys(capabilities, Object.keys(known)) ? [capabilities] : nested.map(propertyValue);
  for (const node of loose) yield { at: node, message, fix: [wrap(node, '', file.typed(' as object'))] };
}

export const extraKeys: Rule = {
  id: 'extra-keys',
  summary: 'Keep unknown keys in capabilities and server info compiling',
  details: 'Older v1 releases typed these objects as open. They get a cast, so that the same keys are still passed.',
  *check(file): Iterable<Report> {
    const { source, trace } = file;
    for (const name of source.isTypeScript ? ['McpServer', 'Server', 'Client'].flatMap((it) => source.named(it)) : []) {
      const { parent } = isAccess(name.parent) ? name.parent : name;
      if (!ts.isNewExpression(parent) || !trace.sdk(parent.expression, `typeof ${name.text}`)) continue;
      const [info, options] = parent.arguments ?? [];
      if (hasOtherKeys(info, IMPLEMENTATION_KEYS))
        yield { at: info, message, fix: [wrap(info, '', ` as ${file.imports.type('Implementation')}`)] };
      const capabilities =
        options && ts.isObjectLiteralExpression(options) ? propertyOf(options, 'capabilities') : undefined;
      if (capabilities)
        yield* capabilityFixes(file, propertyValue(capabilities), name.text === 'Client' ? 'client' : 'server');
    }
  },
};

import { ts } from 'ts-morph';
import type { Report, Rule } from '../../src/rule/rule.js';
import { accessedName, descendants, isAccess, isInvocation, unwrap } from '../../src/syntax/nodes.js';
import { REGISTER_METHODS } from './servers.js';

const NAMES_METHOD = /['"`](tool|prompt|resource)['"`]/;
const REFLECTS = /^(Proxy|Reflect\.(get|set|has)|Object\.(defineProperty|getOwnPropertyDescriptor))$/;

export const reflectedMethods: Rule = {
  id: 'reflected-methods',
  summary: 'Keep on v1 a server whose removed methods are reached by a computed name',
  details:
    'A `Proxy` that intercepts `tool`, or `server[method]`, would miss the calls once they are `registerTool()`, with no error.',
  trigger: new RegExp(`\\bProxy\\(|\\bReflect\\.|for \\(const \\w+ of \\[${NAMES_METHOD.source}`),
  *check({ source, trace, subproject }): Iterable<Report> {
    const isNamed = Object.keys(REGISTER_METHODS).some((name) =>
      source.named(name).some((it) => ts.isStringLiteralLike(it) && !isAccess(it.parent)),
    );
    const namesMethod = (handler: ts.Node | undefined): boolean =>
      handler !== undefined &&
      trace.values(handler).some((it) => it.kind === 'node' && NAMES_METHOD.test(it.node.getText()));
    if (!isNamed && !source.has('Proxy')) return;
    if (!subproject.siblings.some(({ sources }) => sources.some((it) => it.has('McpServer')))) return;
    for (const node of descendants(
      source.tree,
      (it): it is ts.Expression => isInvocation(it) || ts.isElementAccessExpression(it),
    )) {
      let target: ts.Node | undefined;
      if (ts.isElementAccessExpression(node))
        target = isNamed && accessedName(node) === undefined ? node.expression : undefined;
      else if (
        isInvocation(node) &&
        node.expression.end - node.expression.pos < 80 &&
        REFLECTS.test(unwrap(node.expression).getText())
      )
        target = isNamed || namesMethod(node.arguments?.[1]) ? node.arguments?.[0] : undefined;
      if (target && trace.sdk(target, 'McpServer')?.v1)
        yield {
          at: node,
          message: 'A method that v2 removed may be reached here by a computed name',
          advice: 'Use registerTool() and its siblings here and in the callers, which works on v1 too, and run again.',
        };
    }
  },
};

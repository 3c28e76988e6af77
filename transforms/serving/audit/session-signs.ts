// The two things by which a route tells a new session from an old one: the header, and `initialize`.
import { ts } from 'ts-morph';
import { bindingKey, EQUALS, isOperation, NOT_EQUALS, stringOf } from '../../../src/syntax/nodes.js';
import { calleeName } from '../../../src/syntax/statements.js';
import { nodesOf, type Tracer } from '../../../src/trace/index.js';

export const SESSION_COUNT = /^(Object\.keys\([\w.#]+\)\.length|[\w.#]+\.size)$/;
const HEADER = /^mcp-session-id$/i;

export function namesSessionHeader(trace: Tracer, node: ts.Node): boolean {
  const text = stringOf(node);
  if (text !== undefined) return HEADER.test(text);
  return (
    /session|header/i.test(node.getText()) &&
    nodesOf(trace.values(node), ts.isStringLiteralLike).some((it) => HEADER.test(it.text))
  );
}

export function readsSessionHeader(trace: Tracer, node: ts.Node): boolean {
  if (ts.isBindingElement(node)) return HEADER.test(bindingKey(node) ?? '');
  if (ts.isElementAccessExpression(node)) return namesSessionHeader(trace, node.argumentExpression);
  if (!ts.isCallExpression(node) || node.arguments.length !== 1 || !/^(get|has|header)$/.test(calleeName(node)))
    return false;
  return namesSessionHeader(trace, node.arguments[0] as ts.Node);
}

/** What `node` gives for an `initialize` request, if it tests for one. */
export function initializeTest(trace: Tracer, node: ts.Node): boolean | undefined {
  if (isOperation(node, ...EQUALS, ...NOT_EQUALS))
    return [node.left, node.right].some((it) => stringOf(it) === 'initialize') && /method/.test(node.getText())
      ? isOperation(node, ...EQUALS)
      : undefined;
  if (!ts.isCallExpression(node) || !/initiali[sz]e/i.test(node.getText())) return undefined;
  const tester = calleeName(node) === 'some' ? node.arguments[0] : node.expression;
  return tester && trace.sdk(tester, 'typeof isInitializeRequest') ? true : undefined;
}

// The two things by which a route tells a new session from an old one: the header, and `initialize`.
import { ts } from 'ts-morph';
import {
  accessedName,
  bindingKey,
  contains,
  EQUALS,
  isFunction,
  isNegation,
  isOperation,
  NOT_EQUALS,
  outermost,
  receiverOf,
  stringOf,
  unwrap,
} from '../../../src/syntax/nodes.js';
import { declarationsOf, isReference } from '../../../src/syntax/scope.js';
import { calleeName, nodesIn } from '../../../src/syntax/statements.js';
import { nodesOf, type Tracer } from '../../../src/trace/index.js';

export const SESSION_COUNT = /^(Object\.keys\([\w.#]+\)\.length|[\w.#]+\.size)$/;
export const SESSION_HEADER = 'mcp-session-id';
const MESSAGE_MEMBER = /^(body|method|jsonrpc|id|params|length|some|isArray|safeParse|success)$/;
const MESSAGE_WORD = /^(initialize|2\.0|object|string|undefined|method|jsonrpc|params|id)$/;

/** The strings that an expression may be, if it can only be ones that are written out. */
export function stringsOf(trace: Tracer, node: ts.Node): string[] | undefined {
  const inner = unwrap(node);
  if (ts.isCallExpression(inner) && /^to(Lower|Upper)Case$/.test(calleeName(inner)))
    return stringsOf(trace, receiverOf(inner) as ts.Node);
  const values = trace.values(inner);
  const literals = nodesOf(values, ts.isStringLiteralLike);
  return literals.length > 0 && literals.length === values.length ? literals.map(({ text }) => text) : undefined;
}

function namesHeader(trace: Tracer, node: ts.Node, header: string): boolean {
  return stringsOf(trace, node)?.some((it) => it.toLowerCase() === header) ?? false;
}

export function namesSessionHeader(trace: Tracer, node: ts.Node): boolean {
  return namesHeader(trace, node, SESSION_HEADER);
}

export function readsHeader(trace: Tracer, node: ts.Node, header: string): boolean {
  if (ts.isBindingElement(node)) return bindingKey(node)?.toLowerCase() === header;
  if (ts.isElementAccessExpression(node)) return namesHeader(trace, node.argumentExpression, header);
  if (isOperation(node, ts.SyntaxKind.InKeyword)) return namesHeader(trace, node.left, header);
  if (!ts.isCallExpression(node) || node.arguments.length !== 1 || !/^(get|has|header)$/.test(calleeName(node)))
    return false;
  return namesHeader(trace, node.arguments[0] as ts.Node, header);
}

export function readsSessionHeader(trace: Tracer, node: ts.Node): boolean {
  return readsHeader(trace, node, SESSION_HEADER);
}

/** Whether a function of the project says yes to `initialize`, and asks nothing else but the shape of the message. */
function isOwnTest(trace: Tracer, fn: ts.FunctionLikeDeclaration, depth: number): boolean {
  const nodes = nodesIn(fn.body as ts.Node).filter((it) => !ts.findAncestor(it, ts.isTypeNode));
  const tests = nodes.filter((it) => initializeTest(trace, it, depth + 1) !== undefined);
  const isPart = (node: ts.Node): boolean => {
    if (tests.some((test) => contains(test, node))) return true;
    if (ts.isPropertyAccessExpression(node)) return MESSAGE_MEMBER.test(node.name.text);
    if (ts.isStringLiteralLike(node)) return MESSAGE_WORD.test(node.text);
    if (isReference(node)) return declarationsOf(node).every((it) => contains(fn, it));
    return !ts.isThrowStatement(node) && !ts.isAwaitExpression(node) && !ts.isElementAccessExpression(node);
  };
  const saysYes = (test: ts.Node): boolean =>
    initializeTest(trace, test, depth + 1) === true && !isNegation(outermost(test).parent);
  return tests.length > 0 && tests.every(saysYes) && nodes.every(isPart);
}

/** What `node` gives for an `initialize` request, if it tests for one and for nothing else. */
export function initializeTest(trace: Tracer, node: ts.Node, depth = 0): boolean | undefined {
  if (isOperation(node, ...EQUALS, ...NOT_EQUALS)) {
    const isName = (it: ts.Node): boolean => (stringOf(it) ?? stringsOf(trace, it)?.join()) === 'initialize';
    return /method/i.test(node.getText()) && [node.left, node.right].some(isName)
      ? isOperation(node, ...EQUALS)
      : undefined;
  }
  if (ts.isPropertyAccessExpression(node) && accessedName(node) === 'success') {
    const call = unwrap(node.expression);
    const schema = ts.isCallExpression(call) && receiverOf(call);
    return schema && trace.sdk(schema, 'typeof InitializeRequestSchema') ? true : undefined;
  }
  if (!ts.isCallExpression(node) || node.arguments.length !== 1) return undefined;
  const tester = calleeName(node) === 'some' ? (node.arguments[0] as ts.Node) : node.expression;
  if (trace.sdk(tester, 'typeof isInitializeRequest')) return true;
  const [fn, another] = depth < 3 ? nodesOf(trace.values(tester), isFunction) : [];
  return fn && !another && /initiali[sz]e/i.test(fn.getText()) && isOwnTest(trace, fn, depth) ? true : undefined;
}

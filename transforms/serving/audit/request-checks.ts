// Accounts for each read of a request's session header and method. A check that hangs on either could be walked around.
import { ts } from 'ts-morph';
import type { Subproject } from '../../../src/rule/subproject.js';
import {
  accessedName,
  bindingKey,
  contains,
  EQUALS,
  isAccess,
  isFunction,
  isNegation,
  isOperation,
  NOT_EQUALS,
  numberOf,
  receiverOf,
  returnedBy,
  stringOf,
  unwrap,
} from '../../../src/syntax/nodes.js';
import { isReference } from '../../../src/syntax/scope.js';
import {
  calleeName,
  exits,
  isWithin,
  isWritten,
  nodesIn,
  rootOf,
  statementsOf,
  targetOf,
  withoutAwait,
} from '../../../src/syntax/statements.js';
import { isZod, nodesOf, type Tracer } from '../../../src/trace/index.js';
import { isFromFramework, type RequestCode, sourcesWith } from '../find/request-code.js';
import { valuesOf, variableOf } from '../find/variables.js';
import { Refusal } from '../rewrite/refusal.js';
import { Flow } from './flows.js';
import { onlyLogs } from './logs.js';
import { initializeTest, readsHeader, SESSION_HEADER, stringsOf } from './session-signs.js';

const { AmpersandAmpersandToken: AND, BarBarToken: OR } = ts.SyntaxKind;
const HTTP_METHOD = /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$/i;

/** The method of a message, and the parameters that `initialize` alone has. */
const TELLS_METHOD = /^(method|protocolVersion|clientInfo)$/;

type Harmless = (node: ts.Node) => boolean;

/** Whether an expression compares something with the methods of HTTP. */
export function testsHttpMethod(node: ts.Node): boolean {
  const words = isOperation(node, ...EQUALS, ...NOT_EQUALS) ? [node.left, node.right] : [];
  return words.some((it) => HTTP_METHOD.test(stringOf(it) ?? ''));
}

/** The reads of a header, and the places to which its name goes in another way. */
function headerReads(subproject: Subproject, code: RequestCode, header: string): ts.Node[] {
  const { trace } = subproject;
  const names = sourcesWith(subproject, code.paths, new RegExp(header, 'i'))
    .flatMap(({ tree }) => nodesIn(tree))
    .filter((it) => ts.isStringLiteralLike(it) && it.text.toLowerCase() === header && !ts.isLiteralTypeNode(it.parent));
  return names
    .flatMap((name) => trace.uses(name).concat(name))
    .flatMap((use) => {
      const read = ts.findAncestor(use.parent, (it) => readsHeader(trace, it, header) || ts.isStatement(it));
      if (read && !ts.isStatement(read)) return isWritten(read) ? [] : read;
      const { parent } = use;
      const isSet =
        ts.isCallExpression(parent) && /^(set|setHeader|header|append|removeHeader)$/.test(calleeName(parent));
      const isHandedOn = ts.isCallExpression(parent) && nodesOf(trace.values(parent.expression), isFunction).length > 0;
      const isAsked = (ts.isCallExpression(parent) && !isSet) || isOperation(parent, ...EQUALS, ...NOT_EQUALS);
      return isAsked || isHandedOn ? parent : [];
    });
}

export function headerChecks(subproject: Subproject, code: RequestCode, isHarmless: Harmless): Refusal[] {
  const { trace } = subproject;
  const isEchoed = ({ parent }: ts.Node): boolean => ts.isCallExpression(parent) && calleeName(parent) === 'setHeader';
  // A client in the same project reads the header of a reply.
  const isOfReply = (read: ts.Node): boolean =>
    !code.has(read) &&
    trace.values(rootOf(read)).some((it) => it.kind === 'external' && /(fetch|request)\(\)/.test(it.path));
  const matters = (read: ts.Node): boolean =>
    !isOfReply(read) &&
    new Flow(trace, (it) => isHarmless(it) || isEchoed(it) || isWithin(it, code.elsewhere)).follow(read).ends.length >
      0;
  const of = (header: string): ts.Node[] => [...new Set(headerReads(subproject, code, header))].filter(matters);
  return [
    ...of(SESSION_HEADER).map(
      (at) =>
        new Refusal(
          at,
          'session-header',
          'This decides what to do with a request by its session id, and the 2026-07-28 protocol has no sessions',
        ),
    ),
    ...of('mcp-protocol-version').map(
      (at) =>
        new Refusal(
          at,
          'version-check',
          'This reads the protocol version, and may reject clients of the 2026-07-28 protocol',
        ),
    ),
  ];
}

/** Headers that are read by a name that is only known at run time. One of them may be the session's. */
export function computedHeaderReads({ trace }: Subproject, code: RequestCode): Refusal[] {
  const nameReadBy = (node: ts.Node): ts.Node | undefined => {
    if (ts.isElementAccessExpression(node))
      return accessedName(node.expression) === 'headers' && !isWritten(node) ? node.argumentExpression : undefined;
    const owner =
      ts.isCallExpression(node) &&
      node.arguments.length === 1 &&
      /^(get|has|header)$/.test(calleeName(node)) &&
      receiverOf(node);
    return owner && (accessedName(owner) === 'headers' || isFromFramework(trace, owner))
      ? (node as ts.CallExpression).arguments[0]
      : undefined;
  };
  return [...new Set(code.functions.flatMap(nodesIn))]
    .filter((it) => nameReadBy(it) && !stringsOf(trace, nameReadBy(it) as ts.Node))
    .map(
      (at) => new Refusal(at, 'session-header', 'This reads a header by a computed name, which may be the session id'),
    );
}

/** What a condition comes to for an `initialize` request, whose method is in `carriers`. */
function atInitialize(trace: Tracer, expression: ts.Node, carriers: Set<ts.Node>, depth = 0): boolean | undefined {
  const node = withoutAwait(expression);
  const of = (inner: ts.Node | undefined): boolean | undefined =>
    inner && depth < 8 ? atInitialize(trace, inner, carriers, depth + 1) : undefined;
  const isMethod = (it: ts.Node | undefined): boolean => !!it && carriers.has(it) && !ts.isCallExpression(unwrap(it));
  const known = initializeTest(trace, node);
  if (known !== undefined) return known;
  if (isNegation(node)) return of(node.operand) === undefined ? undefined : !of(node.operand);
  if (isOperation(node, AND, OR)) {
    const [sides, decisive] = [[of(node.left), of(node.right)], isOperation(node, OR)];
    return sides.includes(decisive) ? decisive : sides.includes(undefined) ? undefined : !decisive;
  }
  if (isOperation(node, ...EQUALS, ...NOT_EQUALS)) {
    const words = isMethod(node.left) ? stringsOf(trace, node.right) : undefined;
    return words && !words.includes('initialize') ? isOperation(node, ...NOT_EQUALS) : undefined;
  }
  const variable = ts.isIdentifier(node) ? variableOf(node) : undefined;
  if (variable) return valuesOf(variable).length === 1 ? of(valuesOf(variable)[0]) : undefined;
  if (!ts.isCallExpression(node)) return undefined;
  const [receiver, [argument]] = [receiverOf(node), node.arguments];
  if (receiver && argument && /^(includes|has)$/.test(calleeName(node)) && isMethod(argument)) {
    const words = trace.expand(trace.iterate(trace.values(receiver)));
    const listed = nodesOf(words, ts.isStringLiteralLike).map(({ text }) => text);
    return listed.length > 0 && listed.length === words.length ? listed.includes('initialize') : undefined;
  }
  const prefix = calleeName(node) === 'startsWith' && isMethod(receiver) ? stringOf(argument) : undefined;
  if (prefix !== undefined) return 'initialize'.startsWith(prefix);
  const [returned, another] = nodesOf(trace.values(node.expression), isFunction).flatMap(returnedBy);
  return another ? undefined : of(returned);
}

export function turnsAway(statements: readonly ts.Node[]): boolean {
  const ownNodes = statements.filter((it) => !ts.isIfStatement(it)).flatMap(nodesIn);
  return statements.some(ts.isThrowStatement) || ownNodes.some((it) => /^[45]\d\d$/.test(String(numberOf(it))));
}

/** Whether no request gets through a branch more easily than `initialize` does. */
function asksNoMoreOfInitialize(trace: Tracer, branch: ts.IfStatement, carriers: Set<ts.Node>): boolean {
  const truth = atInitialize(trace, branch.expression, carriers);
  if (truth === undefined) return false;
  const arms = [branch.thenStatement, branch.elseStatement].map(statementsOf);
  const [own = [], other = []] = truth ? arms : arms.reverse();
  const isNext = (it: ts.Node): boolean =>
    ts.isCallExpression(it) && it.arguments.length === 0 && isFromFramework(trace, it.expression);
  const passes = (it: ts.Node): boolean =>
    onlyLogs(trace, it) ||
    ((ts.isReturnStatement(it) || ts.isExpressionStatement(it)) &&
      (it.expression ? isNext(withoutAwait(it.expression)) : own.flatMap(nodesIn).some(isNext)));
  if (!own.every(passes)) return false;
  const letsThrough = (it: ts.Node): boolean =>
    isNext(it) ||
    !!targetOf(it) ||
    (ts.isReturnStatement(it) && !turnsAway(ts.isBlock(it.parent) ? it.parent.statements : [it]));
  return own.some(exits) || own.flatMap(nodesIn).some(isNext) || !other.flatMap(nodesIn).some(letsThrough);
}

function methodReads(subproject: Subproject, code: RequestCode): ts.Node[] {
  const { trace } = subproject;
  const isOfMessage = (owner: ts.Node | undefined): boolean => {
    const root = owner && variableOf(rootOf(owner));
    return !owner || (!isFromFramework(trace, owner) && (!root || code.has(root.declaration)));
  };
  const inFunctions = [...new Set(code.functions.flatMap(nodesIn))].filter((node) =>
    isAccess(node)
      ? TELLS_METHOD.test(accessedName(node) ?? '') && !isWritten(node) && isOfMessage(node.expression)
      : ts.isBindingElement(node) &&
        TELLS_METHOD.test(bindingKey(node) ?? '') &&
        isOfMessage(ts.isBindingElement(node.parent.parent) ? undefined : node.parent.parent.initializer),
  );
  // A test that names `initialize` counts wherever it stands, since a framework may call it in a way that we do not know.
  const named = sourcesWith(subproject, code.paths, /initiali[sz]e/i)
    .flatMap(({ tree }) => nodesIn(tree))
    .flatMap((node) => {
      if (isOperation(node, ...EQUALS, ...NOT_EQUALS)) return initializeTest(trace, node) === undefined ? [] : node;
      if (ts.isCaseClause(node))
        return stringOf(node.expression) === 'initialize' && /method/i.test(node.parent.parent.expression.getText())
          ? node.parent.parent.expression
          : [];
      if (
        stringOf(node) === 'initialize' &&
        ts.isStringLiteralLike(node) &&
        ts.isCallExpression(node.parent) &&
        trace.values(node.parent.expression).some(isZod)
      )
        return node.parent;
      if (!isReference(node) || !/initiali[sz]e/i.test(node.text) || ts.findAncestor(node, ts.isTypeNode)) return [];
      if (!trace.sdk(node, /^typeof (isInitializeRequest|InitializeRequestSchema)$/)) return [];
      return ts.findAncestor(node, ts.isCallExpression) ?? node;
    });
  return [...inFunctions, ...named.filter((test) => !inFunctions.some((read) => contains(test, read)))];
}

/** With sessions, a request had to follow an `initialize`. So a check on `initialize` alone guarded them all. */
export function initializeChecks(subproject: Subproject, code: RequestCode, isHarmless: Harmless): Refusal[] {
  const { trace } = subproject;
  const matters = (read: ts.Node): boolean => {
    const flow = new Flow(trace, (it) => isHarmless(it) || testsHttpMethod(it) || isWithin(it, code.elsewhere)).follow(
      read,
    );
    return flow.ends.some(
      ({ parent }) => !ts.isIfStatement(parent) || !asksNoMoreOfInitialize(trace, parent, flow.carriers),
    );
  };
  const message =
    'This may check `initialize` more strictly than other requests, and clients of the 2026-07-28 protocol never send it';
  return methodReads(subproject, code)
    .filter(matters)
    .map((at) => new Refusal(at, 'initialize-check', message));
}

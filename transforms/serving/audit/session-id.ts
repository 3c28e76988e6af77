// Every read of a session id that the server's own code may make.
import { ts } from 'ts-morph';
import type { Subproject } from '../../../src/rule/subproject.js';
import { accessOn, bindingKey, isAccess, isFunction, parametersOf } from '../../../src/syntax/nodes.js';
import { calleeName, isWritten, nodesIn } from '../../../src/syntax/statements.js';
import { findSdk, nodesOf, type Tracer } from '../../../src/trace/index.js';
import { isFromFramework, mentionsOf } from '../find/request-code.js';
import { declaredVariable } from '../find/variables.js';
import { Refusal } from '../rewrite/refusal.js';
import { Flow } from './flows.js';
import { isOnlyLogged } from './logs.js';

const REGISTERS = ['registerTool', 'registerPrompt', 'registerResource', 'setRequestHandler'];

/** Whether each context stays in the handler that gets it, so that no other object can be one. */
function contextsStayInSight(subproject: Subproject, paths: string[]): boolean {
  const { trace } = subproject;
  const keepsContext = (fn: ts.FunctionLikeDeclaration): boolean =>
    !nodesIn(fn).some(
      (it) =>
        ts.isIdentifier(it) &&
        it.text === 'arguments' &&
        !isAccess(it.parent) &&
        !ts.isBindingElement(it.parent) &&
        !ts.isPropertyAssignment(it.parent),
    ) &&
    parametersOf(fn).every((parameter, index) => {
      if (parameter.dotDotDotToken) return false;
      if (index === 0 && !findSdk(trace.expand(trace.declaration(parameter)), /^ServerContext/)) return true;
      if (!ts.isIdentifier(parameter.name)) return !parameter.name.getText().includes('...');
      return declaredVariable(parameter)?.references.every((it) => accessOn(it) || isOnlyLogged(trace, it));
    });
  return REGISTERS.flatMap((name) => mentionsOf(subproject, paths, name)).every(({ parent }) => {
    if (!isAccess(parent)) return true;
    const handler = ts.isCallExpression(parent.parent) ? parent.parent.arguments.at(-1) : undefined;
    const values = handler ? trace.values(handler).filter(({ kind }) => kind !== 'declared') : [];
    const functions = nodesOf(values, isFunction);
    return functions.length > 0 && functions.length === values.length && functions.every(keepsContext);
  });
}

/** Whether an object is shown to be something else than a context: the project's own, or a part of a request. */
function isOwnData(trace: Tracer, owner: ts.Node): boolean {
  if (isAccess(owner) && isFromFramework(trace, owner.expression) && /\.(query|body|params)$/.test(owner.getText()))
    return true;
  const values = trace.values(owner);
  const isWrittenOut = (node: ts.Node): boolean =>
    ts.isObjectLiteralExpression(node) && !node.properties.some(ts.isSpreadAssignment);
  return (
    values.length > 0 &&
    values.every(
      (it) =>
        it.kind === 'instance' ||
        it.kind === 'external' ||
        it.kind === 'primitive' ||
        (it.kind === 'node' && isWrittenOut(it.node)),
    )
  );
}

/** The reads whose value does more than go into a log. `isRouting` tells the code that keeps the sessions. */
export function sessionIdReads(
  subproject: Subproject,
  paths: string[],
  isRouting: (node: ts.Node) => boolean,
): Refusal[] {
  const { trace } = subproject;
  let inSight: boolean | undefined;
  const mayBeId = (read: ts.Node, owner: ts.Node | undefined): boolean => {
    const values = ts.isBindingElement(read) ? trace.expand(trace.declaration(read)) : trace.values(read);
    if (findSdk(values, /^(ServerContext|Server\.transport|Transport)\.sessionId$/)) return true;
    if (findSdk(values, /SSEServerTransport/) || isRouting(read)) return false;
    if (findSdk(values, /Transport\.sessionId$/)) return true;
    inSight ??= contextsStayInSight(subproject, paths);
    return !inSight && !(owner && isOwnData(trace, owner));
  };
  const reads = mentionsOf(subproject, paths, 'sessionId').flatMap((name): ts.Node[] => {
    const { parent } = name;
    if (isAccess(parent) && parent.expression !== name)
      return !isWritten(parent) && mayBeId(parent, parent.expression) ? [parent] : [];
    if (!ts.isBindingElement(parent) || bindingKey(parent) !== 'sessionId') return [];
    return mayBeId(parent, parent.parent.parent.initializer) ? [parent] : [];
  });
  const isLogLevelKey = ({ parent }: ts.Node): boolean =>
    ts.isCallExpression(parent) && calleeName(parent) === 'sendLoggingMessage';
  return [...new Set(reads)]
    .filter((read) => new Flow(trace, (it) => isRouting(it) || isLogLevelKey(it)).follow(read).ends.length > 0)
    .map((read) => new Refusal(read, 'session-id', 'This reads the session id, and the 2026-07-28 protocol has none'));
}

// The registrations of which only the running program knows the receiver or the overload.
import { ts } from 'ts-morph';
import type { Subproject } from '../../src/rule/subproject.js';
import { type Access, accessOn, assignedTo, callOf, methodName } from '../../src/syntax/nodes.js';
import { isTestPath, type Source } from '../../src/syntax/source.js';
import { isKnown, type Tracer } from '../../src/trace/index.js';
import { isServerValue, isV1Shaped, ownerOfMethod, REGISTER_METHODS } from '../registration/servers.js';
import { serverEscapes } from './server-flows.js';

/** Whether `server.tool` is only called, though through `call`, `apply` or `bind`. */
function isCalledIndirectly(access: Access): boolean {
  const call = callOf(accessOn(access) ?? access);
  return call !== undefined && /^(call|apply|bind)$/.test(methodName(call) ?? '');
}

function isOpenV1Call(subproject: Subproject, source: Source, access: Access): boolean {
  const { trace } = subproject;
  const call = callOf(access);
  const isReplaced = (): boolean => source.accesses(access.getText().split('.').at(-1) ?? '').some(assignedTo);
  if (access.expression.kind === ts.SyntaxKind.SuperKeyword || (!call && (!isCalledIndirectly(access) || isReplaced())))
    return false;
  const owner = ownerOfMethod(subproject, access);
  if (owner !== 'server') return owner === 'untraced';
  return call
    ? !trace.registration(call)?.roles
    : !isTestPath(source.path) && !callsOfBound(trace, access)?.every((it) => trace.registration(it)?.roles);
}

/** The calls of `server.tool.bind(server)`, if it is only ever called, and in this file. */
export function callsOfBound(trace: Tracer, access: Access): ts.CallExpression[] | undefined {
  const bind = callOf(accessOn(access) ?? access);
  if (!bind || methodName(bind) !== 'bind' || bind.arguments.length !== 1 || !ts.isVariableDeclaration(bind.parent))
    return undefined;
  const calls = trace
    .uses(bind)
    .filter((use) => use !== bind)
    .map(callOf);
  const isLocal = calls.length > 0 && calls.every((call) => call?.getSourceFile() === access.getSourceFile());
  return isLocal ? (calls as ts.CallExpression[]) : undefined;
}

/** v2 has these methods too, and takes other schemas and gives another context. */
function isOpenRegisterCall(subproject: Subproject, call: ts.CallExpression): boolean {
  const { trace } = subproject;
  const values = call.arguments.length >= 3 ? trace.values((call.expression as Access).expression) : undefined;
  if (
    !values ||
    isKnown(values) ||
    values.some((it) => isServerValue(trace, it)) ||
    trace.sdk(call.expression, /^McpServer\./)
  )
    return false;
  return isV1Shaped(trace, call) && subproject.sharedFact(serverEscapes).length > 0;
}

export function openRegistrations(subproject: Subproject): Map<Source, Set<Access>> {
  const hasServer = subproject.siblings.some(({ sources }) => sources.some((it) => it.has('McpServer')));
  const open = (hasServer ? subproject.sources : []).map((source) => {
    const accesses = Object.entries(REGISTER_METHODS).flatMap(([name, method]) => [
      ...source.accesses(name).filter((access) => isOpenV1Call(subproject, source, access)),
      ...source
        .accesses(method)
        .filter(
          (access) =>
            callOf(access)?.expression === access && isOpenRegisterCall(subproject, access.parent as ts.CallExpression),
        ),
    ]);
    return [source, new Set(accesses)] as const;
  });
  return new Map(open.filter(([, accesses]) => accesses.size > 0));
}

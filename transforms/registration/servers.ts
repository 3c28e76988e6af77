// Whether a `.tool`, `.prompt` or `.resource` belongs to an McpServer.

import { ts } from 'ts-morph';
import type { Subproject } from '../../src/rule/subproject.js';
import { type Access, accessedName, accessOn, callOf, isFunction, keyOf, methodName } from '../../src/syntax/nodes.js';
import { sourceOf } from '../../src/syntax/source.js';
import {
  asSdk,
  declaredMembers,
  type ExternalValue,
  findSdk,
  kindsOf,
  serverDoubledBy,
  type Tracer,
  UNDEFINED,
  type Value,
} from '../../src/trace/index.js';
import { closure } from '../../src/workspace/import-graph.js';
import { serverEscapes } from '../bridges/server-flows.js';

export const REGISTER_METHODS: Record<string, string> = {
  tool: 'registerTool',
  prompt: 'registerPrompt',
  resource: 'registerResource',
};

const MOCK_MEMBER = /^(mock|mockImplementation|getCall|getCalls|callsFake|calledOnce|calledWith|firstCall)$/;

/** `mixed`: an McpServer on some runs and a look-alike on others. */
export type Owner = 'server' | 'other' | 'mixed' | 'untraced';

export function isServerValue(trace: Tracer, value: Value): boolean {
  return asSdk(trace, value).some(({ path }) => path === 'McpServer');
}

/** A name first, and something that may be a function last. */
export function isV1Shaped(trace: Tracer, call: ts.CallExpression): boolean {
  const [first, last] = [call.arguments[0], call.arguments.at(-1)];
  if (!first || !last || call.arguments.length > 5) return false;
  if (call.arguments.some(ts.isSpreadElement)) return true;
  const may = (node: ts.Node, kind: 'text' | 'function'): boolean => {
    const values = trace.values(node);
    const kinds = kindsOf(trace, values);
    return (
      kinds.has(kind) || (kinds.has('unknown') && !values.some((it) => it.kind === 'node' || it.kind === 'primitive'))
    );
  };
  return first !== last && may(first, 'text') && may(last, 'function');
}

function wasGivenServer(trace: Tracer, { call }: ExternalValue): boolean {
  const earlier = (it: ts.CallExpression | ts.NewExpression): (ts.CallExpression | ts.NewExpression)[] =>
    trace.shallow(it.expression).flatMap((callee) => (callee.kind === 'external' ? (callee.call ?? []) : []));
  const given = [...closure(call ? [call] : [], earlier)].flatMap((it) => [...(it.arguments ?? [])]);
  return given.some((argument) => trace.values(argument).some((value) => isServerValue(trace, value)));
}

export function ownerOfMethod(subproject: Subproject, access: Access): Owner {
  const { trace } = subproject;
  const name = accessedName(access) ?? '';
  const path = `McpServer.${name}`;
  const direct = trace.shallow(access).filter((value) => value !== UNDEFINED);
  if (direct.length > 0 && direct.every((value) => findSdk([value], path))) return 'server';

  const receivers = trace.values(access.expression).filter((value) => value !== UNDEFINED);
  if (findSdk(trace.values(access), path)) {
    const isLookAlike = (value: Value): boolean =>
      value.kind === 'instance' &&
      !isServerValue(trace, value) &&
      serverDoubledBy(trace, value.node).length === 0 &&
      trace.member([value], name).some((it) => it.kind === 'node' && isFunction(it.node));
    return receivers.some(isLookAlike) ? 'mixed' : 'server';
  }
  const call = callOf(access);
  const isUnknown = receivers.every(({ kind }) => kind === 'unknown');
  const indirect = callOf(accessOn(access) ?? access);
  if (!call && isUnknown && name === 'tool' && indirect && /^(call|apply|bind)$/.test(methodName(indirect) ?? ''))
    return 'untraced';
  if (!call)
    return isUnknown && MOCK_MEMBER.test(accessedName(accessOn(access) ?? access) ?? '') ? 'untraced' : 'other';
  if (!isV1Shaped(trace, call)) return 'other';
  const isKnown = (value: Value): boolean => {
    // Another package may hand back the server that it was given.
    if (value.kind === 'external') return !wasGivenServer(trace, value);
    if (value.kind === 'declared') return declaredMembers(value.node).some((member) => keyOf(member.name) === name);
    if (value.kind === 'sdk') return /^\w+$/.test(value.path);
    return value.kind !== 'unknown' && value.kind !== 'caught';
  };
  if (receivers.length > 0 && receivers.every(isKnown)) return 'other';
  // A type of the project's own that has the method is no proof: a server fits it, and may come by a way that we cannot see.
  if (receivers.some((value) => value.kind === 'declared' && isKnown(value)))
    return subproject.sharedFact(serverEscapes).some(({ isDoubt }) => !isDoubt) ? 'untraced' : 'other';
  // The compiler knows no more than we do of a value that has no written type anywhere.
  if (!sourceOf(access).isTypeScript && !receivers.some(({ kind }) => kind === 'external')) return 'untraced';
  const verdict = subproject.trace.checker.isMcpServer(access.expression);
  return verdict === undefined ? 'untraced' : verdict ? 'server' : 'other';
}

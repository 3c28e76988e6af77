// Whether an error may come from a request that the project sends, and so be one that v2 raises in a new form.
import { ts } from 'ts-morph';
import { type Subproject, sdkSpecifiers } from '../../src/rule/subproject.js';
import { descendants, isFunction, isInvocation } from '../../src/syntax/nodes.js';
import type { Tracer, Value } from '../../src/trace/index.js';
import { closure } from '../../src/workspace/import-graph.js';

const SERVER_REQUESTS = [
  'createMessage',
  'elicitInput',
  'listRoots',
  'ping',
  'request',
  'sendRequest',
  'send',
  'requestSampling',
];
const SENDS = new RegExp(
  `^(Client\\.\\w+|\\w+ClientTransport\\.\\w+|(Server|Protocol|ServerContext(\\.mcpReq)?)\\.(${SERVER_REQUESTS.join('|')}))$`,
);

const isSending = (value: Value): boolean => value.kind === 'sdk' && SENDS.test(value.path);

export function sendsRequests({ siblings, trace }: Subproject): boolean {
  return siblings.some(
    (subproject) =>
      subproject.fact(sdkSpecifiers).some((specifier) => /\/client\b/.test(specifier)) ||
      subproject.sources.some((source) =>
        SERVER_REQUESTS.flatMap((name) => source.methodCalls(name)).some((call) =>
          trace.shallow(call.expression).some(isSending),
        ),
      ),
  );
}

/** `maybe` where the code calls something that cannot be traced. */
function sendsWithin(trace: Tracer, region: ts.Node): 'yes' | 'maybe' | 'no' {
  let verdict: 'yes' | 'maybe' | 'no' = 'no';
  closure([region], (part) =>
    [part, ...(verdict === 'yes' ? [] : descendants(part, ts.isExpression))].flatMap((node) => {
      const isPromise =
        node === region
          ? !ts.isBlock(node) && !isInvocation(node)
          : ts.isAwaitExpression(node) && !isInvocation(node.expression);
      if (isPromise && verdict === 'no') verdict = 'maybe';
      if (!isInvocation(node)) return [];
      const callees = trace.values(node.expression);
      if (callees.some(isSending)) verdict = 'yes';
      else if (
        verdict === 'no' &&
        ts.isAwaitExpression(node.parent) &&
        callees.every(({ kind }) => kind === 'unknown' || kind === 'declared')
      )
        verdict = 'maybe';
      return callees.flatMap((callee) => (callee.kind === 'node' && isFunction(callee.node) ? callee.node : []));
    }),
  );
  return verdict;
}

/** Whether `error` was surely caught around a request. */
export function isCaughtFromRequest({ trace }: Subproject, error: ts.Node): boolean {
  return trace.values(error).some((value) => value.kind === 'caught' && sendsWithin(trace, value.region) === 'yes');
}

export function mayComeFromRequest(subproject: Subproject, error: ts.Node): boolean {
  if (!subproject.sharedFact(sendsRequests)) return false;
  const values = subproject.trace.values(error).filter(({ kind }) => kind !== 'primitive');
  return (
    values.length === 0 ||
    values.some((value) => value.kind !== 'caught' || sendsWithin(subproject.trace, value.region) !== 'no')
  );
}

// Whether an error may come from a request that the project sends, and so be one that v2 raises in a new form.
import { ts } from 'ts-morph';
import { originsOf } from '../../src/rule/origins.js';
import { type Subproject, sdkSpecifiers } from '../../src/rule/subproject.js';
import { isV1Specifier } from '../../src/sdk/packages.js';
import { descendants, isFunction, isInvocation, methodName, receiverOf } from '../../src/syntax/nodes.js';
import { isTestPath, type Source, sourceOf } from '../../src/syntax/source.js';
import { type Escape, findSdk, nodesOf, type Tracer, type Value, type Verdict } from '../../src/trace/index.js';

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
const OAUTH_FUNCTIONS = 'auth|refreshAuthorization|exchangeAuthorization|registerClient|fetchToken';
const SENDS = new RegExp(
  `^(typeof (${OAUTH_FUNCTIONS})|Client\\.\\w+|\\w+ClientTransport\\.\\w+|(Server|Protocol|ServerContext(\\.mcpReq)?)\\.(${SERVER_REQUESTS.join('|')}))$`,
);

const isSending = (value: Value): boolean => value.kind === 'sdk' && SENDS.test(value.path);

function sendsRequestsIn({ siblings, trace }: Subproject, includesTests: boolean): boolean {
  const sends = (source: Source): boolean =>
    source.sdkStrings.some(({ text }) => /\/client\b/.test(text)) ||
    SERVER_REQUESTS.flatMap((name) => source.methodCalls(name)).some((call) =>
      trace.shallow(call.expression).some(isSending),
    );
  return siblings.some(({ sources }) => sources.some((it) => (includesTests || !isTestPath(it.path)) && sends(it)));
}

const anyCodeSends = (subproject: Subproject): boolean => sendsRequestsIn(subproject, true);
const shippedCodeSends = (subproject: Subproject): boolean => sendsRequestsIn(subproject, false);

/** Whether the code around `place` can meet a failed request. A client in a test does not count for what is shipped. */
export function sendsRequests(subproject: Subproject, place: ts.Node): boolean {
  return subproject.sharedFact(isTestPath(sourceOf(place).path) ? anyCodeSends : shippedCodeSends);
}

function namesAny({ siblings }: Subproject, names: string[]): boolean {
  return siblings.some(({ sources }) => sources.some((it) => names.some((name) => it.named(name).length > 0)));
}

export function usesV1(subproject: Subproject): boolean {
  return subproject.siblings.some((it) => it.fact(sdkSpecifiers).some(isV1Specifier));
}

export function usesHttpClient(subproject: Subproject): boolean {
  return namesAny(subproject, ['StreamableHTTPClientTransport', 'StreamableHTTPError']);
}

export function usesOAuthClient(subproject: Subproject): boolean {
  const specifiers = subproject.siblings.flatMap((it) => it.fact(sdkSpecifiers));
  return (
    specifiers.some((it) => /\/client\/auth/.test(it)) ||
    (specifiers.some((it) => /\/client\b/.test(it)) && namesAny(subproject, ['authProvider']))
  );
}

/** The SDK registers a client only for a provider that can save it. */
export function mayRegisterClient(subproject: Subproject): boolean {
  const saves = ({ documents }: Subproject): boolean =>
    documents.some(({ text }) => text.includes('saveClientInformation'));
  return usesOAuthClient(subproject) && (subproject.siblings.some(saves) || namesAny(subproject, ['registerClient']));
}

/** The region, and the nearest functions of the project that it calls. */
export function codeRunBy(trace: Tracer, region: ts.Node): Set<ts.Node> {
  const parts = new Set([region]);
  for (const part of parts)
    for (const callee of callsIn(trace, part).callees) if (parts.size < MAX_FUNCTIONS) parts.add(callee);
  return parts;
}

function invocationsIn(part: ts.Node): (ts.CallExpression | ts.NewExpression)[] {
  return [...(isInvocation(part) ? [part] : []), ...descendants(part, isInvocation)];
}

interface Calls {
  sends: Verdict;
  callees: ts.Node[];
}

/** Past this many functions, a region may do anything. */
const MAX_FUNCTIONS = 100;
const knownCalls = new WeakMap<Tracer, Map<ts.Node, Calls>>();

/** What a stretch of code does by itself. It cannot be told where it awaits something that cannot be traced. */
function callsIn(trace: Tracer, part: ts.Node): Calls {
  const known = knownCalls.get(trace) ?? new Map<ts.Node, Calls>();
  knownCalls.set(trace, known);
  let calls = known.get(part);
  if (calls) return calls;
  const awaitsValue = descendants(part, ts.isAwaitExpression).some((it) => !isInvocation(it.expression));
  calls = { sends: awaitsValue ? 'cannot-tell' : 'no', callees: [] };
  known.set(part, calls);
  for (const call of invocationsIn(part)) {
    const callees = trace.values(call.expression);
    if (callees.some(isSending)) calls.sends = 'yes';
    if (
      calls.sends === 'no' &&
      ts.isAwaitExpression(call.parent) &&
      callees.every(({ kind }) => kind === 'unknown' || kind === 'declared')
    )
      calls.sends = 'cannot-tell';
    calls.callees.push(...nodesOf(callees, isFunction));
  }
  return calls;
}

/** With `isAnyEnough`, the search ends at the first doubt. */
function sendsWithin(trace: Tracer, region: ts.Node, isAnyEnough = true): Verdict {
  let verdict: Verdict = ts.isBlock(region) || isInvocation(region) ? 'no' : 'cannot-tell';
  const parts = new Set([region]);
  for (const part of parts) {
    const { sends, callees } = callsIn(trace, part);
    if (sends !== 'no') verdict = sends;
    if (verdict === 'yes' || (verdict !== 'no' && isAnyEnough)) break;
    for (const callee of callees) {
      if (parts.size < MAX_FUNCTIONS) parts.add(callee);
      else if (!parts.has(callee)) verdict = 'cannot-tell';
    }
  }
  return verdict;
}

/** The promises that a function is the error handler of. */
function promisesCaughtBy(trace: Tracer, fn: ts.Node): ts.Node[] {
  return trace.uses(fn).flatMap((use) => {
    const call = use.parent;
    const position = ['catch', 'then'].indexOf(methodName(call) ?? '');
    return ts.isCallExpression(call) && call.arguments[position] === use ? (receiverOf(call) ?? []) : [];
  });
}

/** Whether a function is the error handler of some promises, and goes nowhere else out of sight. */
function onlyCatches(trace: Tracer, fn: ts.Node): boolean {
  const isCaught = ({ call }: Escape): boolean => call !== undefined && /^(catch|then)$/.test(methodName(call) ?? '');
  return promisesCaughtBy(trace, fn).length > 0 && trace.flow(fn).escapes.every(isCaught);
}

/** The code around which `error` may have been caught. A cast or a type such as `Error` does not hide it. */
export function regionsOf(trace: Tracer, error: ts.Node): ts.Node[] {
  const traced = trace.values(error).flatMap((value) => (value.kind === 'caught' ? value.region : []));
  const typed = originsOf(trace, error).flatMap(({ parent, kind }) => {
    if (ts.isCatchClause(parent)) return parent.parent.tryBlock;
    return kind === ts.SyntaxKind.Parameter ? promisesCaughtBy(trace, parent) : [];
  });
  return [...new Set([...traced, ...typed])];
}

/** Whether `error` was surely caught around a request. */
export function isCaughtFromRequest({ trace }: Subproject, error: ts.Node): boolean {
  return regionsOf(trace, error).some((region) => sendsWithin(trace, region, false) === 'yes');
}

export function mayComeFromRequest(subproject: Subproject, error: ts.Node): boolean {
  if (!sendsRequests(subproject, error)) return false;
  const values = subproject.trace.values(error).filter(({ kind }) => kind !== 'primitive');
  return (
    values.length === 0 ||
    values.some((value) => value.kind !== 'caught' || sendsWithin(subproject.trace, value.region) !== 'no')
  );
}

/** Whether a value that is tested for no class may be an error of the SDK, and not data with the same fields. */
export function mayBeSdkError(subproject: Subproject, error: ts.Node): boolean {
  const { trace } = subproject;
  if (findSdk(trace.values(error), /Error$/)) return true;
  if (!sendsRequests(subproject, error)) return false;
  if (regionsOf(trace, error).some((region) => sendsWithin(trace, region) !== 'no')) return true;
  // A parameter whose callers are not all known, such as that of an exported function or of a listener.
  return originsOf(trace, error).some(
    (origin) =>
      ts.isParameter(origin) &&
      !onlyCatches(trace, origin.parent) &&
      /^(unknown|any|Error\b.*)$/.test(origin.type?.getText() ?? 'any'),
  );
}

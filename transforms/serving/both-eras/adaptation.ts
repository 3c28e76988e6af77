// What each feature of a server needs so that it reaches clients of 2026-07-28, or why it cannot.
import { ts } from 'ts-morph';
import { assignedTo, callOf, contains, isFunction } from '../../../src/syntax/nodes.js';
import { nodesOf, type Tracer } from '../../../src/trace/index.js';
import { Audit } from '../audit/audit.js';
import { FEATURES, type FeatureUse } from '../audit/features.js';
import { onlyLogs } from '../audit/logs.js';
import { obstaclesToAsking } from '../audit/questions.js';
import { undoes } from '../audit/repeatable.js';
import type { Link } from '../audit/survey.js';
import { awaited, type Factory } from '../factory/factories.js';
import type { GeneratedName } from '../generated/eras-module.js';
import { Refusal } from '../rewrite/refusal.js';
import type { Rewrite } from '../rewrite/rewrite.js';

export interface Adaptation {
  /** The generated functions that each server passes through. */
  adapters: GeneratedName[];
  /** Whether clients can listen for changes. */
  listens: boolean;
  refusals: Refusal[];
}

export function refusalFor({ at, kind }: FeatureUse): Refusal {
  return new Refusal(at, FEATURES[kind].cause, FEATURES[kind].message);
}

/** The functions that are given to a hook, or registered for a method. */
export function callbacksOf(trace: Tracer, member: ts.Node): ts.FunctionLikeDeclaration[] {
  const value = assignedTo(member) ?? callOf(member)?.arguments.at(-1);
  return value ? nodesOf(trace.values(value), isFunction) : [];
}

/** In 2026-07-28 a server is closed after each request, so its `onclose` may release only what is that server's own. */
function releasesOnlyItsOwn(trace: Tracer, hook: ts.Node, build: Audit): boolean {
  const effects = build.problems.map(({ at }) => at).filter(ts.isCallExpression);
  const isOwn = (at: ts.Node): boolean => ts.isCallExpression(at) && effects.some((call) => undoes(at, call));
  const state = build.state();
  const isStateOfServer = (at: ts.Node): boolean => state.some((it) => contains(at, it.at));
  const callbacks = callbacksOf(trace, hook);
  return (
    callbacks.length > 0 &&
    callbacks.every((fn) =>
      new Audit(trace).call(fn).problems.every(({ at, kind }) => kind === 'log' || isOwn(at) || isStateOfServer(at)),
    )
  );
}

export function adaptationFor(trace: Tracer, uses: FeatureUse[], link: Link, build?: Audit): Adaptation {
  const has = (...kinds: FeatureUse['kind'][]): boolean => uses.some(({ kind }) => kinds.includes(kind));
  const refusals = uses.flatMap((use): Refusal[] => {
    const { kind, at, method } = use;
    if (kind === 'question') return obstaclesToAsking(trace, at);
    if (kind === 'request') return [refusalFor(use)];
    // With no session, the rest never worked.
    if (link === 'requests') return [];
    if (kind === 'initializeHook') {
      const callbacks = method === 'initialize' ? [] : callbacksOf(trace, at);
      return callbacks.length > 0 && callbacks.every(({ body }) => onlyLogs(trace, body as ts.Node))
        ? []
        : [refusalFor(use)];
    }
    if (link === 'stdio') return [];
    if (kind === 'notification') return [refusalFor(use)];
    if (kind !== 'closeHook' || !assignedTo(at) || (build && releasesOnlyItsOwn(trace, at, build))) return [];
    return [new Refusal(at, 'close-hook', 'This runs when the client leaves, and would run after each request')];
  });
  const adapters: (GeneratedName | false)[] = [
    // Over HTTP the SDK fills it in, but not with the defaults that a test before a question may count on.
    has('clientInfo') && (link === 'stdio' || has('question')) && 'withClientInfo',
    link !== 'requests' && has('log') && 'withLogging',
    has('question') && 'withQuestions',
  ];
  return {
    adapters: adapters.filter((it) => it !== false),
    listens: link === 'sessions' && has('change', 'subscription'),
    refusals,
  };
}

/** The text before and after a server that passes it through the adapters. */
export function adapterCalls(rewrite: Rewrite, near: ts.Node, { adapters }: Adaptation): [string, string] {
  return [
    adapters
      .map((it) => `${rewrite.generated(near, it)}(`)
      .reverse()
      .join(''),
    ')'.repeat(adapters.length),
  ];
}

export function adapted(rewrite: Rewrite, near: ts.Node, factory: Factory, adaptation: Adaptation): Factory {
  const [open, close] = adapterCalls(rewrite, near, adaptation);
  return open
    ? { ...factory, name: undefined, isAsync: false, call: (indent) => [open, ...awaited(factory, indent), close] }
    : factory;
}

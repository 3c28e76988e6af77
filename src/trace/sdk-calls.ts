import type { ts } from 'ts-morph';
import { accessOn, callOf, methodName } from '../syntax/nodes.js';
import { type Source, sourceOf } from '../syntax/source.js';
import type { Tracer } from './tracer.js';

/** The calls of a method on something of the SDK, also through `bind`. */
export function sdkCalls(
  trace: Tracer,
  source: Source,
  method: string,
  receiver: string | RegExp,
): { call: ts.CallExpression; v1: boolean }[] {
  const direct = source.methodCalls(method);
  const bound =
    source.named('bind').length === 0
      ? []
      : source.accesses(method).flatMap((access) => {
          const bind = callOf(accessOn(access) ?? access);
          return bind && methodName(bind) === 'bind' ? trace.uses(bind).flatMap((use) => callOf(use) ?? []) : [];
        });
  return [...direct, ...bound.filter((call) => sourceOf(call) === source)].flatMap((call) => {
    const callee = trace.sdk(
      call.expression,
      typeof receiver === 'string'
        ? `${receiver}.${method}`
        : new RegExp(`${receiver.source.replace(/\$$/, '')}\\.${method}$`),
    );
    return callee ? { call, v1: callee.v1 } : [];
  });
}

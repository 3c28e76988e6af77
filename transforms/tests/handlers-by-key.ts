import type { ts } from 'ts-morph';
import type { Subproject } from '../../src/rule/subproject.js';
import { accessOn, callOf, stringOf } from '../../src/syntax/nodes.js';
import type { Source } from '../../src/syntax/source.js';
import { STORED_HANDLER } from '../../src/trace/index.js';
import { bySource } from '../handlers/handlers.js';

/** What v2 reads from a context before it runs the handler of one of these methods. */
export const REQUEST_STATE = 'requestState: () => undefined';
const READS_STATE = /^(tools\/call|prompts\/get|resources\/read)$/;

/** The calls of a handler that was taken from the private table of a v1 server. */
export function storedHandlerCalls({ sources, trace }: Subproject): Map<Source, ts.CallExpression[]> {
  const calls = sources
    .flatMap((source) => source.named('_requestHandlers'))
    .flatMap(({ parent }) => trace.uses(parent))
    .flatMap((table) => callOf(accessOn(table) ?? table) ?? [])
    .filter(
      (lookUp) =>
        trace.sdk(lookUp, STORED_HANDLER)?.v1 && READS_STATE.test(stringOf(lookUp.arguments[0]) ?? 'tools/call'),
    )
    .flatMap(trace.uses)
    .flatMap((handler) => callOf(handler) ?? []);
  return bySource(new Set(calls), (call) => call);
}

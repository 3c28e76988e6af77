// What a recorder does in a handler's place, to show what the real one could do.
import { Session } from 'node:inspector/promises';
import { inspect } from 'node:util';
import type { Call, Errand, Recording } from '../messages.js';
import type { AnyFunction, LowLevelServer } from './sdk-shapes.js';

const ANSWER_LIMIT_MS = 1000;
const SHELF = 'mcp-migrate.shelf';

/** The method of a server that asks its client each question. It also checks that the client can answer. */
const ASKERS: Record<string, string> = {
  'elicitation/create': 'elicitInput',
  'sampling/createMessage': 'createMessage',
  'roots/list': 'listRoots',
};

/** One call of a handler. */
export interface Visit {
  server: LowLevelServer;
  handler: unknown;
  context: unknown;
}

async function send(call: Call, isRelated: boolean, { server, context }: Visit): Promise<void> {
  const { requestId, mcpReq } = context as { requestId?: unknown; mcpReq?: { id: unknown } };
  const options = { relatedRequestId: isRelated ? (requestId ?? mcpReq?.id) : undefined, timeout: ANSWER_LIMIT_MS };
  const asker = ASKERS[call.method];
  if (asker) await (Reflect.get(server, asker) as AnyFunction).call(server, call.params, options);
  else await server.notification(call, options);
}

let looks = 0;

/** The variables of the functions around `handler`, as text. Only the inspector can see into a closure. */
async function variablesAround(handler: unknown): Promise<string> {
  const key = `${SHELF}.${++looks}`;
  const shelf = { handler, scopes: [] as { description: string; object: object }[] };
  Reflect.set(globalThis, key, shelf);
  const session = new Session();
  session.connect();
  try {
    const { result } = await session.post('Runtime.evaluate', { expression: `globalThis['${key}'].handler` });
    const { internalProperties } = await session.post('Runtime.getProperties', { objectId: result.objectId ?? '' });
    const objectId = internalProperties?.find(({ name }) => name === '[[Scopes]]')?.value?.objectId;
    const functionDeclaration = `function () { globalThis['${key}'].scopes = Array.from(this); }`;
    if (objectId) await session.post('Runtime.callFunctionOn', { objectId, functionDeclaration });
  } finally {
    session.disconnect();
    Reflect.deleteProperty(globalThis, key);
  }
  const own = shelf.scopes.filter(({ description }) => /^(Closure|Block)/.test(description));
  return inspect(own, { depth: 5, customInspect: false });
}

export async function runErrand(errand: Errand, visit: Visit): Promise<Pick<Recording, 'unsent' | 'found'>> {
  if ('lookFor' in errand) {
    const variables = await variablesAround(visit.handler);
    return { found: errand.lookFor.filter((text) => variables.includes(text)) };
  }
  return send(errand.send, errand.isRelated, visit).then(
    () => ({}),
    (error: Error) => ({ unsent: error.message }),
  );
}

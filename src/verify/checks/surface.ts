import { isDeepStrictEqual } from 'node:util';
import { count } from '../../report/run-result.js';
import { type Call, INITIALIZE } from '../../runtime/messages.js';
import { type Change, changesBetween, isObject, type JsonObject, listOr, objectOr } from '../json.js';
import type { Findings } from '../result.js';
import { compareSchemas } from '../schema/compare.js';
import { isEmptyObject } from '../schema/flatten.js';
import type { LiveServer } from '../session.js';
import { LIST_NAMES, LISTS, type ListName, type Surface } from './read-surface.js';

const SCHEMA_FIELDS = ['inputSchema', 'outputSchema'];
/** What v2 handles unasked, or for each capability that is declared. */
const HANDLED_BY_V2 =
  /^(server\/discover|subscriptions\/listen|logging\/setLevel|tools\/(list|call)|prompts\/(list|get)|resources\/(list|read|templates\/list)|notifications\/(cancelled|progress))$/;

interface Context {
  findings: Findings;
  /** Whether the original is on v1 and the other side on v2, so that some differences are to be expected. */
  isCrossing: boolean;
  /** The subjects whose handlers are known to receive the same on both sides. */
  proven: Set<string>;
}

/** The name of a difference that v2 always brings, if `change` is one. */
function expectedKind({ field, before, after }: Change, isProven: boolean, { proven }: Context): string | undefined {
  if (field === 'execution' && after === undefined && isDeepStrictEqual(before, { taskSupport: 'forbidden' }))
    return field;
  if (/^arguments\..*\.required$/.test(field) && before === true && isProven) return 'optional prompt argument';
  if (/^arguments\..*\.description$/.test(field) && before === undefined) return 'prompt argument description';
  // v2's McpServer claims it for each declared capability, and keeps a declared `false` that v1's overrode.
  const isFromSdk = after === true ? before === undefined : after === false && proven.size > 0;
  if (/^capabilities\.\w+\.listChanged$/.test(field) && isFromSdk) return 'listChanged';
  // Older releases of v1 claim it for every server with prompts or resources. Calls show a completion that is lost.
  return field === 'capabilities.completions' ? 'completions' : undefined;
}

/** Prompt arguments by name, so that a change is named after its argument. */
function comparable({ inputSchema, outputSchema, ...item }: JsonObject): JsonObject {
  const named = listOr(item.arguments).map(objectOr);
  return { ...item, arguments: Object.fromEntries(named.map((it) => [it.name, { required: false, ...it }])) };
}

function schemaChanges(field: string, before: unknown, after: unknown, isProven: boolean, context: Context): Change[] {
  if (!isObject(before) || !isObject(after)) return changesBetween(before, after, field);
  const { findings, isCrossing } = context;
  if (isCrossing && before.$schema !== after.$schema) findings.expected.push('$schema');
  if (isCrossing && isProven && isEmptyObject(before) && !isEmptyObject(after)) {
    findings.expected.push('root schema now listed');
    return [];
  }
  // A schema written by hand passes through the SDK as it is, so nothing in it is expected to change.
  const isGenerated = before.$schema !== after.$schema || (after.$schema !== undefined && isProven);
  const { changes, expected, doubtful } = compareSchemas(before, after, field, isCrossing && isGenerated);
  findings.expected.push(...expected);
  if (!isProven || field !== 'inputSchema') return [...changes, ...doubtful];
  findings.expected.push(...doubtful.map((change) => change.field.replace(/.*\./, '')));
  return changes;
}

function compareItem(subject: string, before: JsonObject, after: JsonObject, request: Call, context: Context): void {
  const isProven = context.proven.has(subject);
  const changes = [
    ...changesBetween(comparable(before), comparable(after)),
    ...SCHEMA_FIELDS.flatMap((field) => schemaChanges(field, before[field], after[field], isProven, context)),
  ];
  for (const change of changes) {
    const kind = context.isCrossing ? expectedKind(change, isProven, context) : undefined;
    if (kind) context.findings.expected.push(kind);
    else context.findings.differ({ subject, ...change, request });
  }
}

function compareList(name: ListName, before: Surface, after: Surface, context: Context): void {
  const { findings } = context;
  const [was, is] = [before[name], after[name]];
  const { method } = LISTS[name];
  if (was.failure) {
    findings.notChecked.add(`${method} fails on the original too: ${was.failure.message}`);
  } else if (is.failure) {
    const { message, request } = is.failure;
    findings.differ({
      subject: 'server',
      field: method,
      before: count(was.items.size, LISTS[name].noun),
      after: message,
      request,
    });
  } else {
    for (const [subject, { request }] of new Map([...was.items, ...is.items])) {
      const [old, now] = [was.items.get(subject)?.item, is.items.get(subject)?.item];
      if (old && now) compareItem(subject, old, now, request, context);
      else findings.differ({ subject, field: 'listed', before: !!old, after: !!now, request });
    }
  }
}

function compareMethods(before: LiveServer, after: LiveServer, { findings, isCrossing }: Context): void {
  for (const method of new Set([...before.methods, ...after.methods])) {
    const [was, is] = [before, after].map(({ methods }) => methods.includes(method));
    if (was === is || (isCrossing && is && HANDLED_BY_V2.test(method))) continue;
    findings.differ({ subject: `method ${method}`, field: 'has a handler', before: was, after: is });
  }
}

export function compareSurfaces(before: LiveServer, after: LiveServer, proven: Set<string>, findings: Findings): void {
  const context = { findings, proven, isCrossing: before.sdk < after.sdk };
  const identityOf = ({ surface }: LiveServer): JsonObject => {
    const { result: { protocolVersion, ...identity } = {}, error } = surface.handshake;
    return { ...identity, error };
  };
  compareItem('server', identityOf(before), identityOf(after), INITIALIZE, context);
  for (const name of LIST_NAMES) compareList(name, before.surface, after.surface, context);
  if (before.isBundled || after.isBundled)
    findings.notChecked.add('which methods have a handler: the SDK is bundled in');
  else compareMethods(before, after, context);
}

/** With no original, a list need only come back. */
export function checkSurface({ surface }: LiveServer, findings: Findings): void {
  const { error } = surface.handshake;
  if (error) findings.differ({ subject: 'server', field: 'initialize', after: error.message, request: INITIALIZE });
  for (const name of LIST_NAMES) {
    const { message, request } = surface[name].failure ?? {};
    if (request) findings.differ({ subject: 'server', field: request.method, after: message, request });
  }
}

export function describeSurfaces(servers: LiveServer[]): string {
  const sizeOf = (name: ListName): number => servers.reduce((sum, { surface }) => sum + surface[name].items.size, 0);
  const lists = LIST_NAMES.filter((name) => name === 'tools' || sizeOf(name) > 0);
  return `${lists.map((name) => count(sizeOf(name), LISTS[name].noun)).join(', ')}, capabilities and instructions`;
}

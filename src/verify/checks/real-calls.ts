import { existsSync, readFileSync } from 'node:fs';
import { UsageError } from '../../plan/usage-error.js';
import { count } from '../../report/run-result.js';
import type { Call, Reply } from '../../runtime/messages.js';
import { changesBetween, isObject, type JsonObject, listOr, mapStrings, objectOr } from '../json.js';
import type { Findings } from '../result.js';
import type { Session } from '../session.js';

const NOUNS: Record<string, string> = { 'tools/call': 'tool', 'prompts/get': 'prompt', 'resources/read': 'resource' };
const RESOURCE_NOT_FOUND = -32002;
const INVALID_PARAMS = -32602;
/** The SDK's own refusals, which v2 words and delivers differently. */
const REFUSAL =
  /^(Input validation error: )?(Invalid arguments for (tool|prompt)|(Tool|Prompt|Resource) .*(not found|disabled))/;

/** Reads a JSON list of `{ "tool", "arguments" }` and `{ "method", "params" }`. */
export function readCalls(path: string, shownAs: string): Call[] {
  if (!existsSync(path)) throw new UsageError(`${shownAs} does not exist`);
  let entries: unknown;
  try {
    entries = JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    throw new UsageError(`${shownAs} is not valid JSON: ${(error as Error).message}`);
  }
  const shapes = '{ "tool": "add", "arguments": { … } } or { "method": "prompts/get", "params": { … } }';
  if (!Array.isArray(entries) || entries.length === 0) throw new UsageError(`${shownAs} must hold a list of ${shapes}`);
  return entries.map(objectOr).map(({ method, params = {}, name, tool = name, arguments: args = {} }, index) => {
    if (typeof method === 'string' && isObject(params)) return { method, params };
    if (typeof tool === 'string' && isObject(args))
      return { method: 'tools/call', params: { name: tool, arguments: args } };
    throw new UsageError(`Call ${index + 1} in ${shownAs} must be ${shapes}`);
  });
}

function subjectOf({ method, params }: Call): string {
  return NOUNS[method] ? `${NOUNS[method]} ${params?.name ?? params?.uri}` : method;
}

/** The reply with the differences between v1 and v2 taken out. */
function withoutDialect(reply: Reply): JsonObject {
  const { result, error } = mapStrings(reply, (text) => text.replace(/MCP error -?\d+: /g, ''));
  const [block] = listOr(result?.content).map(objectOr);
  const refusal = error?.message ?? (result?.isError ? block?.text : undefined);
  if (REFUSAL.test(String(refusal))) return { error: 'refused by the SDK' };
  if (error) return { error: { ...error, code: error.code === RESOURCE_NOT_FOUND ? INVALID_PARAMS : error.code } };
  const { structuredContent, content } = result ?? {};
  if (structuredContent === undefined || listOr(content).length > 0) return { result };
  return { result: { ...result, content: [{ type: 'text', text: JSON.stringify(structuredContent) }] } };
}

async function makeCalls({ side, host, servers }: Session, calls: Call[]): Promise<Reply[]> {
  await side.blame(host.during('starting', host.run('useRealHandlers')));
  const replies: Reply[] = [];
  for (const call of calls) {
    const subject = subjectOf(call);
    const offers = servers.find(({ surface }) => [surface.tools, surface.prompts].some((it) => it.items.has(subject)));
    const [{ result, error } = {}] = (await (offers ?? servers[0])?.ask(`running ${subject}`, [call])) ?? [];
    replies.push({ result, error });
  }
  return replies;
}

/** Makes the calls with the real handlers. With no original, each need only succeed. */
export async function checkRealCalls(
  before: Session | undefined,
  after: Session,
  calls: Call[],
  findings: Findings,
): Promise<void> {
  // One side after the other, since both may use the same outside service.
  const was = before && (await makeCalls(before, calls));
  const is = await makeCalls(after, calls);
  let compared = 0;
  for (const [index, request] of calls.entries()) {
    const subject = subjectOf(request);
    const [old, now] = [was && withoutDialect(was[index] ?? {}), withoutDialect(is[index] ?? {})];
    const hasFailed = now.error !== undefined || objectOr(now.result).isError;
    const changes = old ? changesBetween(old, now) : hasFailed ? [{ field: 'result', after: is[index] }] : [];
    for (const change of changes) findings.differ({ subject, ...change, request });
    if (changes.length > 0 || typeof now.error !== 'string') compared++;
    else
      findings.notChecked.add(`call ${index + 1} (${subject}) ran no handler: both sides refuse its name or arguments`);
  }
  findings.skipped = 'both sides refused every call';
  if (compared > 0) findings.passed = count(compared, 'real call');
}

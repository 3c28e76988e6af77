// Raw JSON-RPC over HTTP, with no client library and no handshake.
import { setTimeout as sleep } from 'node:timers/promises';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import type { Call, Reply } from './messages.js';

export type Era = '2025' | '2026';

export const MODERN_VERSION = '2026-07-28';

export interface Endpoint {
  url: string;
  headers?: Record<string, string>;
  /** How long the body of a request takes to arrive, as on a slow line. */
  pauseMs?: number;
}

export interface Exchange {
  /** 0 if there was no answer. */
  status: number;
  hasSession: boolean;
  sessionId?: string;
  /** The reply that has the request's id. */
  reply?: Reply;
  /** The body, or why there was none. */
  text: string;
}

let lastId = 0;

/** The JSON-RPC request for `call`. In 2026, each one says for itself what the handshake used to. */
export function requestFor({ method, params }: Call, era: Era): { id: number } & Call {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': MODERN_VERSION,
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const request = { jsonrpc: '2.0', id: ++lastId, method, params: era === '2026' ? { ...params, _meta } : params };
  return request;
}

function headersFor({ method, params }: Call, era: Era): Record<string, string> {
  const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  if (era === '2025') return headers;
  const name = params?.name === undefined ? undefined : String(params.name);
  const value = name && (/^[!-~]+$/.test(name) ? name : `=?base64?${Buffer.from(name).toString('base64')}?=`);
  return {
    ...headers,
    'mcp-protocol-version': MODERN_VERSION,
    'mcp-method': method,
    ...(value && { 'mcp-name': value }),
  };
}

/** The reply to request `id`, if `text` is one. */
export function replyIn(text: string, id: number): Reply | undefined {
  try {
    const message = JSON.parse(text);
    return message.id === id && !('method' in message) ? message : undefined;
  } catch {
    return undefined;
  }
}

async function readReply(response: Response, id: number): Promise<Pick<Exchange, 'reply' | 'text'>> {
  if (!response.body || !response.headers.get('content-type')?.includes('text/event-stream')) {
    const text = await response.text();
    return { reply: replyIn(text, id), text };
  }
  const events = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
  for await (const { data } of events) {
    const reply = replyIn(data, id);
    if (reply) return { reply, text: data };
  }
  return { text: 'the stream ended with no reply' };
}

async function* inTwoParts(text: string, pauseMs: number): AsyncGenerator<Buffer> {
  yield Buffer.from(text.slice(0, 1));
  await sleep(pauseMs);
  yield Buffer.from(text.slice(1));
}

export async function post(endpoint: Endpoint, call: Call, era: Era, signal: AbortSignal): Promise<Exchange> {
  const request = requestFor(call, era);
  const headers = { ...headersFor(call, era), ...endpoint.headers };
  const text = JSON.stringify(request);
  const body = endpoint.pauseMs ? inTwoParts(text, endpoint.pauseMs) : text;
  try {
    // A redirect could lead away from the server under test.
    const response = await fetch(endpoint.url, {
      method: 'POST',
      headers,
      body,
      duplex: 'half',
      signal,
      redirect: 'manual',
    });
    const sessionId = response.headers.get('mcp-session-id') ?? undefined;
    return { status: response.status, hasSession: !!sessionId, sessionId, ...(await readReply(response, request.id)) };
  } catch (error) {
    return {
      status: 0,
      hasSession: false,
      text: signal.aborted ? 'no answer' : String((error as Error).cause ?? error),
    };
  }
}

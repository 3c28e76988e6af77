import { Client, type ClientCapabilities, InMemoryTransport, type JSONRPCMessage } from '@modelcontextprotocol/client';
import type { Call } from '../../runtime/messages.js';
import { type Exchange, post } from '../../runtime/wire.js';
import { listOr, objectOr } from '../json.js';
import type { LiveServer } from '../session.js';
import { faultIn, faultOf, rawTrials, type Trial } from './trials.js';

const SUBJECT = 'hosted server';
const LIST = { method: 'tools/list' };

export function newClient(capabilities: ClientCapabilities = {}): Client {
  return new Client({ name: 'mcp-migrate', version: '1' }, { capabilities });
}

/** Lists what the server has, as far as its surface could be read, and makes the known call. */
async function useAsClient(server: LiveServer, request: Call): Promise<void> {
  const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
  serverEnd.onmessage = async (message) => {
    if (!('method' in message)) return;
    // A server that stops answering is reported by the step that this runs in.
    const [reply] = await server.ask('answering the official client', [message]).catch(() => []);
    if (reply && 'id' in message) await serverEnd.send({ ...reply, id: message.id } as JSONRPCMessage);
  };
  await serverEnd.start();
  const client = newClient();
  try {
    await client.connect(clientEnd);
    const { tools, prompts, resources } = server.surface;
    const capabilities = client.getServerCapabilities() ?? {};
    if (capabilities.tools && tools.items.size > 0) await client.listTools();
    if (capabilities.prompts && prompts.items.size > 0) await client.listPrompts();
    if (capabilities.resources && resources.items.size > 0) await client.listResources();
    if (request.method === 'tools/call') await client.callTool(request.params as { name: string });
  } finally {
    await client.close();
  }
}

/** The first page must have the tools that a client with a handshake got on it. */
function listFault({ surface }: LiveServer, exchange: Exchange): string | undefined {
  const names = listOr(exchange.reply?.result?.tools).map((tool) => objectOr(tool).name);
  const expected = [...surface.tools.items.values()]
    .filter(({ request }) => !request.params)
    .map(({ item }) => item.name);
  const missing = expected.filter((name) => !names.includes(name));
  const fault = missing.length > 0 ? `lacks ${missing.join(', ')}, which a client gets after a handshake` : undefined;
  return faultIn(exchange, LIST) ?? fault;
}

/** Uses the server as our runtime hosts it: over raw HTTP in each era that it has, and with the official client. */
export async function wireTrials(server: LiveServer, known: Call, signal: AbortSignal): Promise<Trial[]> {
  const trials: Omit<Trial, 'subject'>[] = [];
  const hasTools = server.surface.tools.items.size > 0;
  for (const era of server.sdk === 2 && !server.isBundled ? (['2025', '2026'] as const) : (['2025'] as const)) {
    const name = `a ${era} tools/list with no handshake`;
    const list = era === '2025' ? server.coldList : await post(server, LIST, era, signal);
    if (hasTools) trials.push({ name, request: LIST, fault: listFault(server, list) });
    trials.push(...(await rawTrials(SUBJECT, server, known, era, () => signal)));
  }
  trials.push({ name: 'the official client', request: known, fault: await faultOf(() => useAsClient(server, known)) });
  return trials.map((trial) => ({ ...trial, subject: SUBJECT, isSound: true }));
}

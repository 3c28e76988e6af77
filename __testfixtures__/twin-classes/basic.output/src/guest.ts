import type { Client } from '@modelcontextprotocol/client';
import type { InMemoryTransport } from '@modelcontextprotocol/server';
import { host } from './host.js';

export async function visit(client: Client, server: Parameters<typeof host>[0]) {
  const transport: InMemoryTransport = await host(server);
  await client.connect(transport);
}

// Starts servers as processes, and talks to them with the SDK's client in either era.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { Client, StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, vi } from 'vitest';

export const ERAS = ['2025', '2026'] as const;
type Era = (typeof ERAS)[number];

export const TSX = ['--import', import.meta.resolve('tsx')];
const children: ChildProcess[] = [];
const clients: Client[] = [];

export async function stopAll() {
  await Promise.all(clients.splice(0).map((client) => client.close()));
  for (const child of children.splice(0)) child.kill('SIGKILL');
}

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

export async function start(file: string) {
  const port = await freePort();
  const child = spawn(process.execPath, [...TSX, file], { env: { PORT: String(port) } });
  children.push(child);
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (output += data));
  const listens = async () => {
    const socket = connect(port, '127.0.0.1');
    await once(socket, 'connect').catch(() => Promise.reject(new Error(`Not listening: ${output}`)));
    socket.destroy();
  };
  await vi.waitFor(listens, { timeout: 60_000, interval: 50 });
  return { url: `http://127.0.0.1:${port}/mcp`, child, output: () => output };
}

export async function connectClient(transport: Transport, era: Era, options = {}) {
  const versionNegotiation = { mode: era === '2026' ? { pin: '2026-07-28' } : 'legacy' } as const;
  const client = new Client({ name: 'test', version: '1.0.0' }, { versionNegotiation, ...options });
  clients.push(client);
  await client.connect(transport);
  expect(client.getNegotiatedProtocolVersion()).toMatch(era);
  return client;
}

export async function open(transport: Transport, era: Era = '2025') {
  const client = await connectClient(transport, era);
  return async (name: string, text?: string) => {
    const { content } = await client.callTool({ name, arguments: { text } });
    return (content as { text: string }[])[0]?.text;
  };
}

export function overHttp(
  url: string,
  era: Era,
  options: ConstructorParameters<typeof StreamableHTTPClientTransport>[1] = {},
) {
  return open(new StreamableHTTPClientTransport(new URL(url), options), era);
}

export function stdioTransport(file: string) {
  return new StdioClientTransport({ command: process.execPath, args: [...TSX, file], stderr: 'ignore' });
}

export function overStdio(file: string, era: Era) {
  return open(stdioTransport(file), era);
}

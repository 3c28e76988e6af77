// Migrates the rules' fixtures, runs what comes out, and talks to it.
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { extname, join } from 'node:path';
import { SSEClientTransport } from '@modelcontextprotocol/client';
import { afterEach, describe, expect, test } from 'vitest';
import { migrate, removeProjects } from './migrate.js';
import { ERAS, open, overHttp, overStdio, start, stopAll } from './wire.js';

const FIXTURES = join(import.meta.dirname, '../../__testfixtures__');
const inputsOf = (rule: string) => readdirSync(join(FIXTURES, rule)).filter((name) => name.includes('.input.'));

function migrated(rule: string, name: string) {
  const entry = `index${extname(name)}`;
  const text = readFileSync(join(FIXTURES, rule, name), 'utf8');
  const { root, todo } = migrate({ [entry]: text }, { stateless: rule === 'stateless' });
  expect(todo).toEqual([]);
  return join(root, entry);
}

/** With `node:http`, since `fetch` does not let us choose the Host. */
async function post(url: string, headers: Record<string, string> = {}) {
  const accept = 'application/json, text/event-stream';
  const sent = request(url, { method: 'POST', headers: { 'content-type': 'application/json', accept, ...headers } });
  const [response] = await once(sent.end(JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' })), 'response');
  return response.resume();
}

afterEach(async () => {
  await stopAll();
  removeProjects();
});

describe('--stateless', () => {
  test.each(inputsOf('stateless').filter((name) => !/^(stdio-(?!or)|both-eras|client)/.test(name)))(
    '%s serves both eras over HTTP',
    async (name) => {
      const { url } = await start(migrated('stateless', name));
      for (const era of ERAS) expect(await (await overHttp(url, era))('echo', era)).toBe(era);
      expect((await post(url)).headers).not.toHaveProperty('mcp-session-id');
    },
  );

  test.each(inputsOf('stateless').filter((name) => name.startsWith('stdio')))(
    '%s serves both eras over stdio',
    async (name) => {
      const file = migrated('stateless', name);
      const answers = await Promise.all(ERAS.map(async (era) => (await overStdio(file, era))('echo', era)));
      expect(answers).toEqual(ERAS);
    },
  );

  test.each(ERAS)('two processes share one %s client, in turn and 100 at once', async (era) => {
    const file = migrated('stateless', 'basic.input.ts');
    const replicas = await Promise.all([start(file), start(file)]);
    const answered = [0, 0];
    let turn = 0;
    const balance: typeof fetch = async (_url, init) => {
      const index = turn++ % 2;
      const response = await fetch(replicas[index].url, init);
      if (response.status === 200) answered[index]++;
      return response;
    };
    const call = await overHttp(replicas[0].url, era, { fetch: balance });
    const texts = Array.from({ length: 110 }, (_, index) => `message ${index}`);
    for (const text of texts.slice(0, 10)) expect(await call('echo', text)).toBe(text);
    expect(await Promise.all(texts.slice(10).map((text) => call('echo', text)))).toEqual(texts.slice(10));
    expect(Math.min(...answered)).toBeGreaterThanOrEqual(55);
  });

  test('the host and origin checks of the transport, and its JSON replies, are as they were', async () => {
    const { url } = await start(migrated('stateless', 'transport-options.input.ts'));
    expect((await post(url, { origin: 'https://app.example' })).headers['content-type']).toBe('application/json');
    expect((await post(url, { origin: 'http://app.example' })).statusCode).toBe(403);
    expect((await post(url, { host: '127.0.0.1:1' })).statusCode).toBe(403);
  });

  test('browsers may send the new headers, and shutdown ends the process', async () => {
    const { url, child } = await start(migrated('stateless', 'express-map-with-shutdown.input.ts'));
    const preflight = await fetch(url, { method: 'OPTIONS', headers: { origin: 'https://app.example' } });
    expect(preflight.headers.get('access-control-allow-headers')).toContain('mcp-method,mcp-name');
    child.kill('SIGTERM');
    expect(await once(child, 'exit')).toEqual([0, null]);
  });

  test('a class that was stopped can be started again', async () => {
    const text = readFileSync(join(FIXTURES, 'stateless/class-with-stop.input.ts'), 'utf8').replace(
      /^await new .*/m,
      "const service = new EchoService('echo');\nawait service.stop();\nawait service.start(Number(process.env.PORT));",
    );
    const { url } = await start(join(migrate({ 'index.ts': text }, { stateless: true }).root, 'index.ts'));
    expect(await (await overHttp(url, '2026'))('echo', 'again')).toBe('again');
  });

  test('the fields of a class stay shared, and its constructor runs once', async () => {
    const { url, output } = await start(migrated('stateless', 'class-with-stop.input.ts'));
    for (const [index, era] of ERAS.entries()) expect(await (await overHttp(url, era))('count')).toBe(`${index + 1}`);
    expect(output()).toBe('Service made\n');
  });
});

describe('a server that was shared', () => {
  test.each(inputsOf('shared-server'))('%s serves several clients at once', async (name) => {
    const { url } = await start(migrated('shared-server', name));
    const connect = () =>
      name.startsWith('sse') ? open(new SSEClientTransport(new URL('/sse', url))) : overHttp(url, '2025');
    const calls = await Promise.all([connect(), connect(), connect()]);
    expect(await Promise.all(calls.map((call, index) => call('echo', `${index}`)))).toEqual(['0', '1', '2']);
  });
});

test('an origin that CORS names gets past the guard, as do local ones and no others', async () => {
  const text = readFileSync(join(FIXTURES, 'allowed-origins/basic.input.ts'), 'utf8');
  const serve = "app.post('/mcp', (_req, res) => res.end()).listen(Number(process.env.PORT), '127.0.0.1');\n";
  const { url } = await start(join(migrate({ 'index.ts': text + serve }).root, 'index.ts'));
  const origins = ['https://app.example', 'http://localhost:5173', 'http://[::1]:80', 'https://other.example'];
  const responses = await Promise.all(origins.map((origin) => post(url, { origin })));
  expect(responses.map(({ statusCode }) => statusCode)).toEqual([200, 200, 200, 403]);
});

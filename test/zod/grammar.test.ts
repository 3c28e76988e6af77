import { McpServer as V1Server } from '@modelcontextprotocol/sdk/server/mcp.js';
import { McpServer as V2Server } from '@modelcontextprotocol/server';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z as zod4 } from 'zod';
import { z as zod3 } from 'zod3';
import { migrate } from '../rules/migrate.js';
import { anySchema, plainSchema } from './schemas.js';

const SETTINGS = { seed: Number(process.env.SEED ?? 34), numRuns: Number(process.env.RUNS ?? 300) };
const MANIFEST = '{ "type": "module", "dependencies": { "@modelcontextprotocol/sdk": "^1.32.3", "zod": "^3.25.76" } }';
const ANY_VALUES = [undefined, null, 0, 'ab', true, [], {}];

const serverWith = (code) => `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
const server = new McpServer({ name: 'shop', version: '1.0.0' });
server.tool('sell', { field: ${code} }, async (args) => ({ content: [], _meta: { args } }));
`;

/** The keys that are required in each object of a JSON Schema, by their path. */
function requiredIn(schema, path = '') {
  if (typeof schema !== 'object' || schema === null) return [];
  const inner = [schema.anyOf, schema.oneOf, schema.items, schema.prefixItems].flat();
  return [
    ...(schema.required ?? []).map((key) => `${path}/${key}`),
    ...Object.entries(schema.properties ?? {}).flatMap(([key, it]) => requiredIn(it, `${path}/${key}`)),
    ...inner.flatMap((it) => requiredIn(it, path)),
  ];
}

/** A record with listed keys is an object with those properties in one version, and has `propertyNames` in the other. */
const outsideRecords = (code, paths) =>
  code.includes('z.record(z.enum') ? paths.filter((it) => it === '/field') : paths;

async function observe(text, McpServer, z, values) {
  const server = new Function('McpServer', 'z', `${text.replace(/^import .*$/gm, '')}; return server;`)(McpServer, z);
  const waiting = new Map();
  const transport = { start() {}, close() {}, send: async (reply) => waiting.get(reply.id)(reply) };
  await server.connect(transport);
  const ask = (method, params) =>
    new Promise((resolve) => {
      waiting.set(waiting.size + 1, resolve);
      transport.onmessage({ jsonrpc: '2.0', id: waiting.size, method, params: JSON.parse(JSON.stringify(params)) });
    });
  const list = await ask('tools/list', {});
  const received = [];
  for (const field of values) {
    const { result } = await ask('tools/call', { name: 'sell', arguments: { field } });
    received.push([field, result && !result.isError ? result._meta.args : 'refused']);
  }
  return { required: list.error ?? requiredIn(list.result.tools[0].inputSchema).sort(), received };
}

/** Whether the package moved to zod 4. If it did, it has to behave the same. */
async function movesUnchanged({ code, samples }) {
  const text = serverWith(code);
  const { plan, after } = migrate({ 'package.json': MANIFEST, 'main.js': text });
  if (plan.packages[0].zod.action !== 'upgrade') return false;
  const values = [...ANY_VALUES, ...samples];
  const [now, before] = [
    await observe(after['main.js'], V2Server, zod4, values),
    await observe(text, V1Server, zod3, values),
  ];
  expect(now.received).toStrictEqual(before.received);
  expect(outsideRecords(code, now.required)).toEqual(outsideRecords(code, before.required));
  return true;
}

test('a schema of the grammar moves to zod 4, and takes, gives and requires the same', {
  timeout: 600_000,
}, async () => {
  await fc.assert(fc.asyncProperty(plainSchema, movesUnchanged), SETTINGS);
});

test('any other schema either does so too, or keeps zod 3', { timeout: 600_000 }, async () => {
  const moved = [];
  await fc.assert(
    fc.asyncProperty(anySchema, async (schema) => void moved.push(await movesUnchanged(schema))),
    SETTINGS,
  );
  expect(moved.filter(Boolean).length).toBeGreaterThan(moved.length / 5);
  expect(moved.filter(Boolean).length).toBeLessThan(moved.length);
});

test('so does every short chain of the steps that decide what an absent key means', { timeout: 600_000 }, async () => {
  const steps = [
    '.optional()',
    '.nullable()',
    ".default('ab')",
    '.refine((v) => v !== undefined)',
    '.transform((v) => v ?? 0)',
    '.brand()',
    ".describe('about')",
    '.or(z.null())',
  ];
  let chains = ['z.string()', 'z.unknown()'];
  for (let length = 0; length < Number(process.env.STEPS ?? 2); length++)
    chains = chains.flatMap((chain) => ['', ...steps].map((step) => chain + step));
  const codes = [...new Set(chains)].flatMap((code) =>
    code.split(').').length < 4 ? [code, `z.object({ a: ${code} }).partial()`] : code,
  );
  for (const code of codes)
    await movesUnchanged({ code, samples: [{ a: 'ab' }] }).catch((error) =>
      expect.unreachable(`${code}: ${error.message}`),
    );
});

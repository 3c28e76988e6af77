import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterAll, expect } from 'vitest';
import { migrate, writeFiles } from '../rules/migrate.js';

// Below node_modules, so that the packages resolve and Node itself loads the files.
mkdirSync('node_modules/.cache', { recursive: true });
const folder = resolve(mkdtempSync('node_modules/.cache/behaviour-'));
afterAll(() => rmSync(folder, { recursive: true }));
let count = 0;

const MODULES = {
  Client: 'client/index',
  Server: 'server/index',
  McpServer: 'server/mcp',
  InMemoryTransport: 'inMemory',
  'StreamableHTTPClientTransport StreamableHTTPError': 'client/streamableHttp',
  'auth refreshAuthorization registerClient': 'client/auth',
  'ServerError InvalidClientMetadataError': 'server/auth/errors',
  'McpError ErrorCode CallToolRequestSchema ListToolsRequestSchema': 'types',
};

/** A module with the imports of v1 that its body uses. */
export function withImports(body) {
  const imports = Object.entries(MODULES).flatMap(([names, path]) => {
    const used = names.split(' ').filter((name) => new RegExp(`(?<![\\w'/])${name}\\b(?!')`).test(body));
    return used.length > 0 ? `import { ${used.join(', ')} } from '@modelcontextprotocol/sdk/${path}.js';\n` : [];
  });
  return `${imports.join('')}${body}\n`;
}

export const manifestOf = (sdk = '^1.32.3', more = {}) =>
  JSON.stringify(
    { type: 'module', private: true, dependencies: { '@modelcontextprotocol/sdk': sdk, ...more } },
    null,
    2,
  );

async function run(files) {
  const root = join(folder, String(count++));
  writeFiles(root, files);
  return (await import(join(root, 'main.js'))).seen;
}

/** Runs `main.js` on the real v1, and its migration on the real v2. Both must export this as `seen`. */
export async function expectOnBoth(body, seen) {
  const files = { 'package.json': manifestOf(), 'main.js': withImports(body) };
  const { plan, after } = migrate(files);
  expect(plan.findings.filter(({ status }) => status === 'todo')).toEqual([]);
  expect(after['main.js']).not.toContain('@modelcontextprotocol/sdk');
  expect(await run(files)).toEqual(seen);
  expect(await run(after)).toEqual(seen);
  expect(migrate(after).plan.changes).toEqual([]);
}

export const LINK = `
const INFO = { name: 'shop', version: '1.0.0' };
async function link(server) {
  const client = new Client(INFO);
  const [near, far] = InMemoryTransport.createLinkedPair();
  await Promise.all([server.connect(far), client.connect(near)]);
  return client;
}`;

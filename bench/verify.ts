// Times `mcp-migrate --verify --dry-run` on a server with 50 tools, beside the two type checks that it includes.
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BIN, freshFolder, inTurn, measure, REPOSITORY } from './measure.js';
import { judged, printRow, startTable } from './table.js';

const TOOLS = 50;
const ROUNDS = 5;
const ALLOWANCE_SECONDS = 5;

const MIGRATE = [process.execPath, BIN];
const TSC = [process.execPath, 'node_modules/typescript/bin/tsc', '--noEmit'];

function tool(index: number): string {
  return `
server.tool(
  'search_${index}',
  'Searches collection ${index}',
  {
    query: z.string().trim().min(1).max(200).describe('What to look for'),
    limit: z.number().int().min(1).max(${50 + index}).default(10),
    sort: z.enum(['name', 'date']).optional(),
    tags: z.array(z.string()).max(5).optional(),
  },
  async ({ query, limit }) => ({ content: [{ type: 'text', text: query.slice(0, limit) }] }),
);
`;
}

const SERVER = `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const server = new McpServer({ name: 'bench', version: '1.0.0' });
${Array.from({ length: TOOLS }, (_, index) => tool(index)).join('')}
await server.connect(new StdioServerTransport());
`;

const [original, migrated] = [freshFolder('original'), freshFolder('migrated')];
cpSync(join(REPOSITORY, 'examples/add'), original, { recursive: true });
writeFileSync(join(original, 'src/index.ts'), SERVER);
cpSync(original, migrated, { recursive: true });
measure(MIGRATE, migrated);
// These installs also fill npm's cache.
for (const project of [original, migrated]) measure(['npm', 'install', '--ignore-scripts', '--no-audit'], project);

const { before, after, verify } = inTurn(ROUNDS, {
  before: () => measure(TSC, original),
  after: () => measure(TSC, migrated),
  verify: () => measure([...MIGRATE, '--verify', '--dry-run'], original),
});
const types = before.wall + after.wall;
const beyond = verify.wall - types;
startTable(`Verifying ${TOOLS} tools`, ['Command', 'Wall, s', 'Two type checks, s', 'Beyond them, s']);
printRow(['`--verify --dry-run`', verify.wall, types, judged(beyond.toFixed(1), beyond <= ALLOWANCE_SECONDS)]);

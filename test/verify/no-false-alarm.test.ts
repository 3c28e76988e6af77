import { expect, test } from 'vitest';
import { edit, fixture, Project, statuses } from './project.js';

function serverWith(sdk: 1 | 2, zod: string, body: string): string {
  const [main, stdio] = sdk === 1 ? ['sdk/server/mcp.js', 'sdk/server/stdio.js'] : ['server', 'server/stdio'];
  return `
    import { McpServer } from '@modelcontextprotocol/${main}';
    import { StdioServerTransport } from '@modelcontextprotocol/${stdio}';
    import { z } from '${zod}';
    import { constructs } from './constructs.mjs';
    const server = new McpServer({ name: 'sample', version: '1' });
    const tool = (name, inputSchema, more) => server.registerTool(name, { inputSchema, ...more }, () => process.exit(9));
    ${body}
    await server.connect(new StdioServerTransport());`;
}

function compare(zodBefore: string, body: string, bodyAfter = body) {
  const more = { 'constructs.mjs': fixture('constructs.mjs') };
  return Project.migrated(serverWith(1, zodBefore, body), serverWith(2, 'zod', bodyAfter), more).compare();
}

const EACH_CONSTRUCT = 'for (const [name, value] of Object.entries(constructs(z))) tool(name, z.object({ value }));';

test.concurrent.for(['zod3', 'zod'])('each safe construct is the same from %s on v1 to zod 4 on v2', async (zod) => {
  const result = await compare(zod, EACH_CONSTRUCT);
  expect(result).toMatchObject({ differences: [], notChecked: [], verdict: 'same' });
  expect(statuses(result).behaviour).toBe('passed');
  if (zod !== 'zod3') return;
  expect(result.accepted.toSorted()).toEqual([
    expect.stringMatching(/code points \(tool bounded\.value/),
    expect.stringMatching(/safe range .*tool integer\.value/),
    'zod 4 trims URLs (tool url.value)',
  ]);
});

test.concurrent('a root schema that v1 did not list is compared by calls', async () => {
  const body = "tool('pair', z.object({ a: z.string().trim() }).refine(Boolean));";
  expect(await compare('zod3', body)).toMatchObject({ verdict: 'same', expected: { 'root schema now listed': 1 } });
  const { differences } = await compare('zod3', body, edit(body, '.trim()', ''));
  expect(differences).toContainEqual(expect.objectContaining({ field: 'a, as the handler receives it' }));
});

test.concurrent('values that vary by run or by folder are no difference, and the first are reported as not checked', async () => {
  const shape = '{ id: z.string().default(() => crypto.randomUUID()), at: z.string().default(process.cwd()) }';
  const result = await compare('zod3', `tool('stamp', z.object(${shape}));`);
  expect(result).toMatchObject({ verdict: 'same', differences: [] });
  expect(result.notChecked).toEqual([
    expect.stringContaining('id.default'),
    expect.stringContaining('id, as the handler'),
  ]);
});

test.concurrent('a handler that no sample reaches is reported as not checked', async () => {
  const result = await compare(
    'zod3',
    "tool('locked', z.object({ word: z.string().refine((it) => btoa(it) === 'c2VzYW1l') }));",
  );
  expect(statuses(result).behaviour).toBe('not-checked');
  expect(result.notChecked).toEqual([expect.stringMatching(/tool locked .* accepted none/)]);
});

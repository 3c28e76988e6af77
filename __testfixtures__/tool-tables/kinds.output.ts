import type { ListToolsResult, Server, Tool } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { z as z3 } from 'zod/v3';
import type { JsonSchema7Type } from 'zod-to-json-schema';

interface Definition {
  name: string;
  inputSchema: object;
}

const open: Tool = { name: 'open', inputSchema: { type: 'object', properties: { door: { type: 'string' } } } };
const RUNNABLE = [
  { name: 'a', run: () => 1, inputSchema: { type: 'object', properties: { x: { type: 'string' } } } as Tool['inputSchema'] },
  { name: 'b', run: () => z3.string(), inputSchema: { type: 'object', properties: { y: { type: 'string' } } } as Tool['inputSchema'] },
];
const shared = { type: 'object', properties: {} };

export function install(server: Server, definitions: Definition[], converted: JsonSchema7Type) {
  server.setRequestHandler('tools/list', async (): Promise<ListToolsResult> => ({
    tools: [
      { name: 'a', inputSchema: { type: 'object', properties: { x: { type: 'string' } } } },
      { name: 'b', inputSchema: { type: 'object', properties: { y: { type: 'string' } } } },
      { name: 'c', inputSchema: z.toJSONSchema(z.object({})) as Tool['inputSchema'] },
      { name: 'd', inputSchema: converted as Tool['inputSchema'] },
      { name: 'e', inputSchema: shared as Tool['inputSchema'] },
    ],
  }));
  server.setRequestHandler('tools/list', async () => ({ tools: [open] }));
  server.setRequestHandler('tools/list', async () => ({ tools: RUNNABLE.map(({ run, ...tool }) => tool) }));
  server.setRequestHandler('tools/list', async () => ({ tools: definitions }) as ListToolsResult);
  server.setRequestHandler('tools/list', async () => ({
    tools: definitions.map(({ name, inputSchema }) => ({ name, inputSchema: inputSchema as Tool['inputSchema'] })),
  }));
}

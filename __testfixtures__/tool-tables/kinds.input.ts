import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { z as z3 } from 'zod/v3';
import type { JsonSchema7Type } from 'zod-to-json-schema';

interface Definition {
  name: string;
  inputSchema: object;
}

const open = { name: 'open', inputSchema: { type: 'object', properties: { door: { type: 'string' } } } };
const RUNNABLE = [
  { name: 'a', run: () => 1, inputSchema: { type: 'object', properties: { x: { type: 'string' } } } },
  { name: 'b', run: () => z3.string(), inputSchema: { type: 'object', properties: { y: { type: 'string' } } } },
];
const shared = { type: 'object', properties: {} };

export function install(server: Server, definitions: Definition[], converted: JsonSchema7Type) {
  server.setRequestHandler(ListToolsRequestSchema, async () => ({
    tools: [
      { name: 'a', inputSchema: { type: 'object', properties: { x: { type: 'string' } } } },
      { name: 'b', inputSchema: { type: 'object', properties: { y: { type: 'string' } } } },
      { name: 'c', inputSchema: z.toJSONSchema(z.object({})) },
      { name: 'd', inputSchema: converted },
      { name: 'e', inputSchema: shared },
    ],
  }));
  server.setRequestHandler(ListToolsRequestSchema, async () => ({ tools: [open] }));
  server.setRequestHandler(ListToolsRequestSchema, async () => ({ tools: RUNNABLE.map(({ run, ...tool }) => tool) }));
  server.setRequestHandler(ListToolsRequestSchema, async () => ({ tools: definitions }));
  server.setRequestHandler(ListToolsRequestSchema, async () => ({
    tools: definitions.map(({ name, inputSchema }) => ({ name, inputSchema })),
  }));
}

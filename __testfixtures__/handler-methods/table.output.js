import { Server } from '@modelcontextprotocol/server';
import { ListPromptsRequestSchema, ListResourcesRequestSchema } from '@modelcontextprotocol/core';

const server = new Server({ name: 'shop', version: '1.0.0' });
const routes = [
  [ListPromptsRequestSchema, async () => ({ prompts: [] })],
  [ListResourcesRequestSchema, async (_request, extra) => ({ resources: [], _meta: extra.mcpReq._meta })],
];
for (const [schema, handler] of routes) server.setRequestHandler(schema.shape.method.value, handler);

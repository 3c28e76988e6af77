import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { ListPromptsRequestSchema, ListResourcesRequestSchema } from '@modelcontextprotocol/sdk/types.js';

const server = new Server({ name: 'shop', version: '1.0.0' });
const routes = [
  [ListPromptsRequestSchema, async () => ({ prompts: [] })],
  [ListResourcesRequestSchema, async (_request, extra) => ({ resources: [], _meta: extra._meta })],
];
for (const [schema, handler] of routes) server.setRequestHandler(schema, handler);

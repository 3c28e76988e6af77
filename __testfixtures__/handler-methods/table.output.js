import { Server } from '@modelcontextprotocol/server';

const server = new Server({ name: 'shop', version: '1.0.0' });
const routes = [
  ['prompts/list', async () => ({ prompts: [] })],
  ['resources/list', async (_request, extra) => ({ resources: [], _meta: extra.mcpReq._meta })],
];
for (const [schema, handler] of routes) server.setRequestHandler(schema, handler);

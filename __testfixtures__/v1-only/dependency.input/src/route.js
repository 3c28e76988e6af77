import { createMcpHandler } from 'mcp-handler';

export const POST = createMcpHandler((server) => {
  server.tool('open', async () => ({ content: [] }));
});

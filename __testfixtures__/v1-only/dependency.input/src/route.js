import { createMcpHandler } from '@vercel/mcp-adapter';

export const POST = createMcpHandler((server) => {
  server.tool('open', async () => ({ content: [] }));
});

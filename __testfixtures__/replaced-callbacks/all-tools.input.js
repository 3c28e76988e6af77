import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';

export const server = new McpServer({ name: 'shop', version: '1.0.0' });

for (const tool of Object.values(server._registeredTools)) {
  const inner = tool.handler;
  tool.handler = (...args) => (process.env.CLOSED ? { isError: true, content: [] } : inner(...args));
}

import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';

export function install(server = new McpServer({ name: 'shop', version: '1.0.0' })) {
  server.tool('open', 'Opens the shop', async () => ({ content: [] }));
  server.prompt('greet', 'Says hello', () => ({ messages: [] }));
}

import { McpServer } from '@modelcontextprotocol/server';

export function install(server = new McpServer({ name: 'shop', version: '1.0.0' })) {
  server.registerTool('open', { description: 'Opens the shop' }, async () => ({ content: [] }));
  server.registerPrompt('greet', { description: 'Says hello' }, () => ({ messages: [] }));
}

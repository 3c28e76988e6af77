import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';

const server = new McpServer({ name: 'shop', version: '1.0.0' });

server.registerTool('whoami', {}, async (extra) => {
  extra.signal.throwIfAborted();
  return { content: [{ type: 'text', text: extra.authInfo?.clientId ?? 'nobody' }] };
});

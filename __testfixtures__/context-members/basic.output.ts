import { McpServer } from '@modelcontextprotocol/server';

const server = new McpServer({ name: 'shop', version: '1.0.0' });

server.registerTool('whoami', {}, async (extra) => {
  extra.mcpReq.signal.throwIfAborted();
  return { content: [{ type: 'text', text: extra.http?.authInfo?.clientId ?? 'nobody' }] };
});

import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';

const server = new McpServer({ name: 'shop', version: '1.0.0' });

server.registerTool('team', {}, async (extra) => {
  const team = extra.requestInfo?.headers['x-team'];
  return { content: [{ type: 'text', text: team === undefined ? 'none' : 'some' }] };
});

import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';

const server = new McpServer({ name: 'shop', version: '1.0.0' });

server.registerTool('all', {}, async ({ requestInfo }) => {
  const token = requestInfo?.headers.authorization;
  const first = typeof token === 'string' ? token : token?.join();
  const names = requestInfo ? Object.keys(requestInfo.headers) : [];
  return { content: [{ type: 'text', text: `${first} ${names} ${requestInfo?.url?.pathname}` }] };
});

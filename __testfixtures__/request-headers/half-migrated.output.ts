import { McpServer } from '@modelcontextprotocol/server';

const server = new McpServer({ name: 'shop', version: '1.0.0' });

server.registerTool('team', {}, async (ctx) => {
  const headers = ctx.http?.req?.headers;
  return { content: [{ type: 'text', text: `${headers?.get('x-team') ?? undefined} ${headers?.get('from')}` }] };
});

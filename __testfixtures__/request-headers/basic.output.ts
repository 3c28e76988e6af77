import { McpServer } from '@modelcontextprotocol/server';

const server = new McpServer({ name: 'shop', version: '1.0.0' });

server.registerTool('team', {}, async (extra) => {
  const team = extra.http?.req?.headers.get('x-team') ?? undefined;
  return { content: [{ type: 'text', text: team === undefined ? 'none' : 'some' }] };
});

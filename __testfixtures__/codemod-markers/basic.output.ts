import { McpServer } from '@modelcontextprotocol/server';

const server = new McpServer({ name: 'shop', version: '1.0.0' });

server.registerTool('open', {}, async () => ({ content: [] }));

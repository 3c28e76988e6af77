import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';

let servers = [];
let options = {};
servers = [...servers, new McpServer({ name: 'a', version: '1.0.0' })];
servers = [...servers, ...servers];
options = { ...options, servers };
options = { ...options, ...options };
for (const server of options.servers) server.tool('open', () => ({ content: [] }));

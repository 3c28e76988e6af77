import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { wait } from './wait.js';

const server = new McpServer({ name: 'shop', version: '1.0.0' });
server.tool('wait', (extra) => wait(10, extra));
await wait(10);

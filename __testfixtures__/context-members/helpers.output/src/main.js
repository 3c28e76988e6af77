import { McpServer } from '@modelcontextprotocol/server';
import { wait } from './wait.js';

const server = new McpServer({ name: 'shop', version: '1.0.0' });
server.registerTool('wait', {}, (extra) => wait(10, extra));
await wait(10);

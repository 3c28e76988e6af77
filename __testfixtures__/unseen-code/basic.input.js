import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { addTools } from './generated/tools.js';

const server = new McpServer({ name: 'shop', version: '1.0.0' });
addTools(server);

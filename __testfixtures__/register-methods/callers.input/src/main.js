import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { plugins } from './plugins.js';

const server = new McpServer({ name: 'shop', version: '1.0.0' });
for (const plugin of plugins) plugin.install({ host: server });

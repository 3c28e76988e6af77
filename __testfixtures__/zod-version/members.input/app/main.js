import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { fields } from 'kit';

new McpServer({ name: 'shop', version: '1.0.0' }).tool('book', fields, () => ({ content: [] }));

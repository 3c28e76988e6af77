import { McpServer } from '@modelcontextprotocol/server';
import { fields } from 'kit';
import { fromZod3 } from './zod3-adapter.js';

new McpServer({ name: 'shop', version: '1.0.0' }).registerTool('book', { inputSchema: fromZod3(fields) }, () => ({ content: [] }));

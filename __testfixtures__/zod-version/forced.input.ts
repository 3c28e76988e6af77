import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';

const server = new McpServer({ name: 'shop', version: '1.0.0' });

server.tool('book', { day: z.coerce.date() }, async () => ({ content: [] }));

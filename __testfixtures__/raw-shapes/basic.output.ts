import { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';

const server = new McpServer({ name: 'shop', version: '1.0.0' });

server.registerTool('price', { inputSchema: z.object({ sku: z.string() }) }, async () => ({ content: [] }));

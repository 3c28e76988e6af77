import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';

const server = new McpServer({ name: 'shop', version: '1.0.0' });
const fields = { id: z.string().uuid(), tags: z.record(z.string()), note: z.string().trim().default(' ') };

server.registerTool('tag', { inputSchema: fields }, async () => ({ content: [] }));

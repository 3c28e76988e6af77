import { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';

const server = new McpServer({ name: 'shop', version: '1.0.0' });
const fields = { id: z.string().guid(), tags: z.record(z.string(), z.string()), note: z.string().trim().prefault(' ') };

server.registerTool('tag', { inputSchema: z.object(fields) }, async () => ({ content: [] }));

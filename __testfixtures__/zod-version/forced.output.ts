import { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';

const server = new McpServer({ name: 'shop', version: '1.0.0' });

server.registerTool('book', { inputSchema: z.object({ day: z.coerce.date() /* TODO(mcp-migrate): zod 4 may behave differently because of a date in a schema of a tool or prompt */ }) }, async () => ({ content: [] }));

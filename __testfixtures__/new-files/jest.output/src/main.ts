import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { fromZod3 } from './zod3-adapter.js';

export const install = (server: McpServer) => server.registerTool('price', { inputSchema: fromZod3({ sku: z.string() }) }, () => ({ content: [] }));

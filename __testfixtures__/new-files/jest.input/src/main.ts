import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';

export const install = (server: McpServer) => server.tool('price', { sku: z.string() }, () => ({ content: [] }));

import type { RegisteredTool } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';

export function addZones(quote: RegisteredTool) {
  quote.update({
    paramsSchema: { zone: z.string() },
    callback: async ({ zone }) => ({ content: [{ type: 'text', text: zone.toUpperCase() }] }),
  });
}

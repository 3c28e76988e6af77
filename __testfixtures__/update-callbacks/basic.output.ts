import type { RegisteredTool, StandardSchemaWithJSON, ToolCallback } from '@modelcontextprotocol/server';
import { z } from 'zod';

export function addZones(quote: RegisteredTool) {
  quote.update(typedUpdate({
    paramsSchema: z.object({ zone: z.string() }),
    callback: async ({ zone }) => ({ content: [{ type: 'text', text: zone.toUpperCase() }] }),
  }));
}

type ToolUpdate = Parameters<RegisteredTool['update']>[0];

/** Types the arguments of the callback by the schema beside it. */
function typedUpdate<Schema extends StandardSchemaWithJSON = StandardSchemaWithJSON<Record<string, unknown>>>(
  update: Omit<ToolUpdate, 'paramsSchema' | 'callback'> & { paramsSchema?: Schema; callback: ToolCallback<Schema> },
): ToolUpdate;
function typedUpdate(update: unknown): unknown {
  return update;
}

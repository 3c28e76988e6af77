import type { McpServer, StandardSchemaWithJSON, ToolCallback } from '@modelcontextprotocol/server';
import { z } from 'zod';

const reply = (text: string) => ({ content: [{ type: 'text' as const, text }] });
const jobs = [
  { name: 'sow', shape: { seed: z.string() }, run: ({ seed }: { seed: string }) => reply(seed) },
  { name: 'reap', shape: { row: z.number() }, run: ({ row }: { row: number }) => reply(`row ${row}`) },
] as const;

export function addJobs(server: McpServer) {
  for (const job of jobs) server.registerTool(job.name, { inputSchema: z.object(job.shape) }, job.run as ToolCallback<StandardSchemaWithJSON>);
}

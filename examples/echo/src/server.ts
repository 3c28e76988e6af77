import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';

export function createServer(): McpServer {
  const server = new McpServer({ name: 'echo', version: '1.0.0' });

  server.tool(
    'echo',
    'Says a message back',
    { message: z.string().trim().min(1), times: z.number().int().min(1).max(5).default(1) },
    { readOnlyHint: true },
    async ({ message, times }, extra) => {
      extra.signal.throwIfAborted();
      return { content: [{ type: 'text', text: Array(times).fill(message).join(' ') }] };
    },
  );

  server.prompt('repeat', 'Asks the model to repeat a message', { message: z.string() }, ({ message }) => ({
    messages: [{ role: 'user', content: { type: 'text', text: `Repeat after me: ${message}` } }],
  }));

  return server;
}

import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { z } from 'zod';

interface Tool<Input extends z.ZodRawShape, Output extends z.ZodRawShape> {
  input: Input;
  output?: Output;
}

export function add<Input extends z.ZodRawShape, Output extends z.ZodRawShape>(server: McpServer, tool: Tool<Input, Output>) {
  const config = { inputSchema: tool.input as z.ZodRawShape, ...(tool.output ? { outputSchema: tool.output as z.ZodRawShape } : {}) };
  server.registerTool('sell', config, () => ({ content: [] }));
}

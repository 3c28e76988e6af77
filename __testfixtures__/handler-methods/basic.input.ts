import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { ListPromptsRequestSchema } from '@modelcontextprotocol/sdk/types.js';

export function install(server: Server) {
  server.setRequestHandler(ListPromptsRequestSchema, async () => ({ prompts: [] }));
}

import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { z } from 'zod';

class Echo {
  private readonly server = new McpServer({ name: 'echo', version: '1.0.0' });

  constructor() {
    this.server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => ({
      content: [{ type: 'text', text }],
    }));
  }

  async connect(transport: Transport) {
    await this.server.connect(transport);
  }
}

await new Echo().connect(new StdioServerTransport());

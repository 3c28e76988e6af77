import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

const name = process.env.NAME ?? process.argv[1];
if (!name) throw new Error('No name');

const createServer = (): McpServer => {
  const server = new McpServer({ name, version: '1.0.0' });

  // Says it back.
  server.registerTool('echo', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => ({
    content: [{ type: 'text', text }],
  }));

  return server;
};

const stdio = serveStdio(createServer);

process.on('SIGTERM', () => stdio.close());

import { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';

const server = new McpServer({ name: 'shop', version: '1.0.0' });
const ABOUT = 'Counts the stock';
const READ_ONLY = { readOnlyHint: true };
const fields = () => ({ sku: z.string() });
const done = async () => ({ content: [] });
const head = ['spread', 'From a list'] as const;

server.registerTool('bare', {}, done);
server.registerTool('about', { description: ABOUT }, done);
server.registerTool('hints', { annotations: READ_ONLY }, done);
server.registerTool('empty', { inputSchema: z.object({}) }, async (_args, extra) => ({ content: [], _meta: { id: extra.mcpReq.id } }));
server.registerTool('made', { inputSchema: z.object(fields()), annotations: READ_ONLY }, done);
server.registerTool(head[0], { description: head[1], inputSchema: z.object(fields()) }, done);
server.registerTool(
  'commented', // the name
  // what it does
  {
    description: `Two
lines`,
    /* the fields */ inputSchema: z.object({
      sku: z.string(), // a field
    }),
  },
  done,
);
server.registerPrompt('greet', { argsSchema: z.object({ who: z.string() }) }, ({ who }) => ({ description: who, messages: [] }));

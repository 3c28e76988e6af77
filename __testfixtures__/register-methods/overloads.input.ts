import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';

const server = new McpServer({ name: 'shop', version: '1.0.0' });
const ABOUT = 'Counts the stock';
const READ_ONLY = { readOnlyHint: true };
const fields = () => ({ sku: z.string() });
const done = async () => ({ content: [] });
const head = ['spread', 'From a list'] as const;

server.tool('bare', done);
server.tool('about', ABOUT, done);
server.tool('hints', READ_ONLY, done);
server.tool('empty', {}, async (_args, extra) => ({ content: [], _meta: { id: extra.requestId } }));
server.tool('made', fields(), READ_ONLY, done);
server.tool(...head, fields(), done);
server.tool(
  'commented', // the name
  // what it does
  `Two
lines`,
  /* the fields */ {
    sku: z.string(), // a field
  },
  done,
);
server.prompt('greet', { who: z.string() }, ({ who }) => ({ description: who, messages: [] }));

import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { CallToolRequestSchema, GetPromptRequestSchema, ListToolsRequestSchema, ReadResourceRequestSchema } from '@modelcontextprotocol/sdk/types.js';

type Reply = { content: { type: string; text: string }[] };
type Page = { uri: string; text?: string; blob?: string };

const open = { name: 'open', inputSchema: { type: 'object', properties: { door: { type: 'string' } } } };
const RUNNABLE = [
  { name: 'a', run: () => 1, inputSchema: { type: 'object', properties: { x: { type: 'string' } } } },
  { name: 'b', run: () => 2, inputSchema: { type: 'object', properties: { y: { type: 'string' } } } },
];
const say = async (text: string): Promise<Reply> => ({ content: [{ type: 'text', text }] });

export function install(server: Server, page: Page) {
  server.setRequestHandler(ListToolsRequestSchema, async () => ({
    tools: [
      { name: 'a', inputSchema: { type: 'object', properties: { x: { type: 'string' } } } },
      { name: 'b', inputSchema: { type: 'object', properties: { y: { type: 'string' } } } },
    ],
  }));
  server.setRequestHandler(ListToolsRequestSchema, async () => ({ tools: [open] }));
  server.setRequestHandler(ListToolsRequestSchema, async () => ({ tools: RUNNABLE.map(({ run, ...tool }) => tool) }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    if (params.name === 'old') return { toolResult: 1 };
    const content = [];
    content.push({ type: 'text', text: 'pushed' });
    return params.name === 'say' ? say('open') : { content };
  });
  server.setRequestHandler(GetPromptRequestSchema, async () => {
    const messages = ['a'].map((text) => ({ role: 'user', content: { type: 'text', text } }));
    return { messages };
  });
  server.setRequestHandler(ReadResourceRequestSchema, async () => ({ contents: [page] }));
}

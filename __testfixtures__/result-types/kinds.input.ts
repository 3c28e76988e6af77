import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { CallToolRequestSchema, GetPromptRequestSchema, ReadResourceRequestSchema } from '@modelcontextprotocol/sdk/types.js';

type Reply = { content: { type: string; text: string }[] };
type Page = { uri: string; text?: string; blob?: string };

async function say(text: string): Promise<Reply> {
  const block = { type: 'text', text };
  return { content: [block] };
}

export function install(server: Server, page: Page) {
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

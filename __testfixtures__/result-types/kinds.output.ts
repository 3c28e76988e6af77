import type { ReadResourceResult, Server } from '@modelcontextprotocol/server';

type Reply = { content: { type: 'text'; text: string }[] };
type Page = { uri: string; text?: string; blob?: string };

async function say(text: string): Promise<Reply> {
  const block = { type: 'text' as const, text };
  return { content: [block] };
}

export function install(server: Server, page: Page) {
  server.setRequestHandler('tools/call', async ({ params }) => {
    if (params.name === 'old') return { toolResult: 1, content: [] };
    const content = [];
    content.push({ type: 'text' as const, text: 'pushed' });
    return params.name === 'say' ? say('open') : { content };
  });
  server.setRequestHandler('prompts/get', async () => {
    const messages = ['a'].map((text) => ({ role: 'user' as const, content: { type: 'text' as const, text } }));
    return { messages };
  });
  server.setRequestHandler('resources/read', async () => ({ contents: [page] }) as ReadResourceResult);
}

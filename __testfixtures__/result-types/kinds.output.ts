import type { ListToolsResult, ReadResourceResult, Server, Tool } from '@modelcontextprotocol/server';

type Reply = { content: { type: 'text'; text: string }[] };
type Page = { uri: string; text?: string; blob?: string };

const open: Tool = { name: 'open', inputSchema: { type: 'object', properties: { door: { type: 'string' } } } };
const RUNNABLE = [
  { name: 'a', run: () => 1, inputSchema: { type: 'object' as const, properties: { x: { type: 'string' } } } },
  { name: 'b', run: () => 2, inputSchema: { type: 'object' as const, properties: { y: { type: 'string' } } } },
];
const say = async (text: string): Promise<Reply> => ({ content: [{ type: 'text', text }] });

export function install(server: Server, page: Page) {
  server.setRequestHandler('tools/list', async (): Promise<ListToolsResult> => ({
    tools: [
      { name: 'a', inputSchema: { type: 'object', properties: { x: { type: 'string' } } } },
      { name: 'b', inputSchema: { type: 'object', properties: { y: { type: 'string' } } } },
    ],
  }));
  server.setRequestHandler('tools/list', async () => ({ tools: [open] }));
  server.setRequestHandler('tools/list', async () => ({ tools: RUNNABLE.map(({ run, ...tool }) => tool) }) as ListToolsResult);
  server.setRequestHandler('tools/call', async ({ params }) => {
    if (params.name === 'old') return { toolResult: 1, content: [] };
    const content = [];
    content.push({ type: 'text', text: 'pushed' });
    return params.name === 'say' ? say('open') : { content };
  });
  server.setRequestHandler('prompts/get', async () => {
    const messages = ['a'].map((text) => ({ role: 'user' as const, content: { type: 'text' as const, text } }));
    return { messages };
  });
  server.setRequestHandler('resources/read', async () => ({ contents: [page] }) as ReadResourceResult);
}

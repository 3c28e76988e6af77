import { type PromptReference, Server } from '@modelcontextprotocol/server';

const server = new Server({ name: 'shop', version: '1.0.0' }, { capabilities: { completions: {} } });
const prompts = ['order', 'refund'];

server.setRequestHandler('completion/complete', (request) => {
  if (request.params.ref.type !== 'ref/prompt') return { completion: { values: [] } };
  return { completion: { values: prompts.filter((name) => name === (request.params.ref as PromptReference).name) } };
});

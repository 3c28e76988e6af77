import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { CompleteRequestSchema } from '@modelcontextprotocol/sdk/types.js';

const server = new Server({ name: 'shop', version: '1.0.0' }, { capabilities: { completions: {} } });
const prompts = ['order', 'refund'];

server.setRequestHandler(CompleteRequestSchema, (request) => {
  if (request.params.ref.type !== 'ref/prompt') return { completion: { values: [] } };
  return { completion: { values: prompts.filter((name) => name === request.params.ref.name) } };
});

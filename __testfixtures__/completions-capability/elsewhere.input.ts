import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { CompleteRequestSchema } from '@modelcontextprotocol/sdk/types.js';

const capabilities = { prompts: {} };
const server = new Server({ name: 'shop', version: '1.0.0' }, { capabilities });
server.setRequestHandler(CompleteRequestSchema, () => ({ completion: { values: ['tea'] } }));

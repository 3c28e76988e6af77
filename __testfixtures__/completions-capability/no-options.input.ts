import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { CompleteRequestSchema } from '@modelcontextprotocol/sdk/types.js';

const server = new Server({ name: 'shop', version: '1.0.0' });
server.setRequestHandler(CompleteRequestSchema, () => ({ completion: { values: ['tea'] } }));

import { Server } from '@modelcontextprotocol/server';

const server = new Server({ name: 'shop', version: '1.0.0' }, { capabilities: { prompts: {}, completions: {} } });
server.setRequestHandler('completion/complete', () => ({ completion: { values: ['tea'] } }));

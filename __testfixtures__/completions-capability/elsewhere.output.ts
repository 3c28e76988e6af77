import { Server } from '@modelcontextprotocol/server';

const capabilities = { prompts: {} };
const server = new Server({ name: 'shop', version: '1.0.0' }, { capabilities: { ...capabilities, completions: {} } });
server.setRequestHandler('completion/complete', () => ({ completion: { values: ['tea'] } }));

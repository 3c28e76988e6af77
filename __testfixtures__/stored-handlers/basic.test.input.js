import { Server } from '@modelcontextprotocol/sdk/server/index.js';

const server = new Server({ name: 'shop', version: '1.0.0' });
const callTool = server._requestHandlers.get('tools/call');
await callTool({ method: 'tools/call', params: { name: 'open' } });
await callTool({ method: 'tools/call', params: { name: 'open' } }, { sessionId: 'a' });

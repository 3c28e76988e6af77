import { Server } from '@modelcontextprotocol/server';

class LoggedServer extends Server {
  setRequestHandler(schema, handler) {
    if (schema !== 'tools/call') console.error(`serves ${schema}`);
    super.setRequestHandler(schema, handler);
  }
}

new LoggedServer({ name: 'shop', version: '1.0.0' }).setRequestHandler('tools/list', () => ({ tools: [] }));

import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';

class LoggedServer extends Server {
  setRequestHandler(schema, handler) {
    if (schema !== CallToolRequestSchema) console.error(`serves ${schema.shape.method.value}`);
    super.setRequestHandler(schema, handler);
  }
}

new LoggedServer({ name: 'shop', version: '1.0.0' }).setRequestHandler(ListToolsRequestSchema, () => ({ tools: [] }));

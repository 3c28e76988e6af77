import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';

const server = new McpServer({ name: 'shop', version: '1.0.0' });
export const counted = new Proxy(server, {
  get(target, key) {
    if (key === 'tool') console.error('one more tool');
    return Reflect.get(target, key);
  },
});

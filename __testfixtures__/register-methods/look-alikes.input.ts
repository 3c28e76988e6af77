import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';

class Workshop {
  tool(name: string, use: () => void) {
    return [name, use];
  }
}

class Shop extends McpServer {
  open() {
    this.tool('open', async () => ({ content: [] }));
  }
}

const servers = new Map([['a', new Shop({ name: 'shop', version: '1.0.0' })]]);
const server = new Workshop();
server.tool('saw', () => {});
for (const [, shop] of servers) shop.tool('close', async () => ({ content: [] }));

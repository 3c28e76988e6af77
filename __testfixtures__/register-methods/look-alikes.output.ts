import { McpServer } from '@modelcontextprotocol/server';

class Workshop {
  tool(name: string, use: () => void) {
    return [name, use];
  }
}

class Shop extends McpServer {
  open() {
    this.registerTool('open', {}, async () => ({ content: [] }));
  }
}

const servers = new Map([['a', new Shop({ name: 'shop', version: '1.0.0' })]]);
const server = new Workshop();
server.tool('saw', () => {});
for (const [, shop] of servers) shop.registerTool('close', {}, async () => ({ content: [] }));

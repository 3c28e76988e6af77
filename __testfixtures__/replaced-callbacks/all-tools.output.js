import { McpServer } from '@modelcontextprotocol/server';

export const server = new McpServer({ name: 'shop', version: '1.0.0' });

for (const tool of Object.values(server._registeredTools)) {
  const inner = tool.handler;
  tool.update({ callback: (...args) => (process.env.CLOSED ? { isError: true, content: [] } : inner(...args)) });
}

import type { Client } from '@modelcontextprotocol/sdk/client/index.js';

export async function answer(client: Client) {
  const { content } = await client.callTool({ name: 'ask' });
  return Array.isArray(content) ? content.map((block) => block.text) : [];
}

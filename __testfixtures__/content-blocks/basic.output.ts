import type { Client, TextContent } from '@modelcontextprotocol/client';

export async function answer(client: Client) {
  const { content } = await client.callTool({ name: 'ask' });
  return Array.isArray(content) ? content.map((block) => (block as TextContent).text) : [];
}

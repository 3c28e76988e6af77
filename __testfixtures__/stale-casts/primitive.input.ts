import type { Client } from '@modelcontextprotocol/sdk/client/index.js';

export async function relay(client: Client) {
  const result = await client.callTool({ name: 'rows' });
  return { body: result.content as string };
}

import type { Client } from '@modelcontextprotocol/sdk/client/index.js';

export async function countBlocks(client: Client): Promise<number> {
  const result = await client.callTool({ name: 'rows' });
  // @ts-expect-error
  return result.content.length;
}

import type { Client } from '@modelcontextprotocol/sdk/client/index.js';

export async function weigh(client: Client): Promise<unknown> {
  const result = await client.callTool({ name: 'weigh' });
  return 'content' in result ? result.content : result.toolResult;
}

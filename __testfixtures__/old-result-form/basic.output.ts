import type { Client } from '@modelcontextprotocol/client';

export async function weigh(client: Client): Promise<unknown> {
  const result = await client.callTool({ name: 'weigh' });
  return 'content' in result ? result.content : (result as Record<string, unknown>).toolResult;
}

import type { Client } from '@modelcontextprotocol/client';

export async function boil(client: Client) {
  await client.callTool({ name: 'boil' });
  await client.callTool(
    { name: 'boil' },
    // the default
    { timeout: 100 },
  );
}

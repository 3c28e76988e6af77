import type { Client } from '@modelcontextprotocol/sdk/client/index.js';

export async function boil(client: Client) {
  await client.callTool({ name: 'boil' }, undefined);
  await client.callTool(
    { name: 'boil' },
    undefined, // the default
    { timeout: 100 },
  );
}

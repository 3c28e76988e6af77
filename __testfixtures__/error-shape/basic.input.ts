import type { Client } from '@modelcontextprotocol/sdk/client/index.js';

export async function ping(client: Client): Promise<number | undefined> {
  try {
    await client.ping();
  } catch (error) {
    if (error instanceof Error && 'code' in error && typeof error.code === 'number') return error.code;
  }
}

import type { Client } from '@modelcontextprotocol/client';
import { expect } from 'vitest';

export async function refusesUnknownPrompts(client: Client) {
  await expect(client.getPrompt({ name: 'none' })).rejects.toMatchObject({ code: -32602 });
}

import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { expect } from 'vitest';

export async function refusesUnknownPrompts(client: Client) {
  await expect(client.getPrompt({ name: 'none' })).rejects.toThrow(/-32602/);
}

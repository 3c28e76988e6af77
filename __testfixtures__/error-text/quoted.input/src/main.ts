import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { textOf } from './text.js';

const UNSUPPORTED = ['-32601', 'not implemented'];

export async function hasPrompts(client: Client) {
  try {
    return Boolean(await client.getPrompt({ name: 'help' }));
  } catch (error) {
    return !UNSUPPORTED.some((sign) => textOf(error).toLowerCase().includes(sign));
  }
}

import type { Client } from '@modelcontextprotocol/client';

export async function names(client: Client) {
  const found: string[] = [];
  let cursor: string | undefined;
  do {
    const page = await client.listTools({ cursor });
    found.push(...page.tools.map((tool) => tool.name));
    cursor = page.nextCursor;
  } while (cursor);
  return found;
}

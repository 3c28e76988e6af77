import type { Client, ListPromptsResult } from '@modelcontextprotocol/client';

export async function names(client: Client) {
  const found = (await client.listTools()).tools.map((tool) => tool.name);
  let cursor: string | undefined;
  do {
    const page: ListPromptsResult = await client.request({ method: 'prompts/list', params: { cursor } });
    found.push(...page.prompts.map((prompt) => prompt.name));
    cursor = page.nextCursor;
    console.error(`${page.prompts.length} more`);
  } while (cursor);
  return found;
}

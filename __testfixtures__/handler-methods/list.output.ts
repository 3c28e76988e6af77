import type { Client } from '@modelcontextprotocol/client';

export function watch(client: Client, refresh: () => void) {
  for (const schema of ['notifications/prompts/list_changed' as const, 'notifications/tools/list_changed' as const]) {
    client.setNotificationHandler(schema, refresh);
  }
}

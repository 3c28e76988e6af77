import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { PromptListChangedNotificationSchema, ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';

export function watch(client: Client, refresh: () => void) {
  for (const schema of [PromptListChangedNotificationSchema, ToolListChangedNotificationSchema]) {
    client.setNotificationHandler(schema, refresh);
  }
}

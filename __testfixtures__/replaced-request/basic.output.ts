import type { Client } from '@modelcontextprotocol/client';

export function trace(client: Client) {
  const original = client.request;
  client.request = ((function (message, ...rest) {
    console.error(message.method);
    return original.apply(this, [message, ...rest]);
  }) satisfies (this: Client, ...args: Parameters<Client['request']>) => unknown) as Client['request'];
}

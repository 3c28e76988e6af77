import type { Client } from '@modelcontextprotocol/sdk/client/index.js';

export function trace(client: Client) {
  const original = client.request;
  client.request = function (message, ...rest) {
    console.error(message.method);
    return original.apply(this, [message, ...rest]);
  };
}

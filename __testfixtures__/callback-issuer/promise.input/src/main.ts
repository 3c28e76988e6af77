import type { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { waitForCode } from './listener.js';

export async function signIn(transport: StreamableHTTPClientTransport) {
  await transport.finishAuth(await waitForCode());
}

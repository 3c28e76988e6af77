import type { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { waitForCode } from './listener.js';
import { withIssuer } from './oauth-issuers.js';

export async function signIn(transport: StreamableHTTPClientTransport) {
  await transport.finishAuth(...withIssuer(await waitForCode()));
}

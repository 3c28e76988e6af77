import type { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { waitForCode } from './listener.js';
import { issuerOf } from './oauth-issuers.js';

export async function signIn(transport: StreamableHTTPClientTransport) {
  const authorizationCode = await waitForCode();
  await transport.finishAuth(authorizationCode, issuerOf(authorizationCode));
}

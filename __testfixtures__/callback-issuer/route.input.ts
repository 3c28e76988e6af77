import { auth, type OAuthClientProvider } from '@modelcontextprotocol/sdk/client/auth.js';
import type { Request } from 'express';

export function finish(provider: OAuthClientProvider, req: Request) {
  const { code } = req.query;
  return auth(provider, { serverUrl: 'https://shop.example', authorizationCode: String(code) });
}

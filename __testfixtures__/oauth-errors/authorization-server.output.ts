import { InvalidTokenError, mcpAuthRouter, requireBearerAuth } from '@modelcontextprotocol/server-legacy/auth';
import type { OAuthServerProvider } from '@modelcontextprotocol/server-legacy/auth';

export const refusal = () => new InvalidTokenError('Unknown token');
export const routes = (provider: OAuthServerProvider, issuerUrl: URL) => [
  mcpAuthRouter({ provider, issuerUrl }),
  requireBearerAuth({ verifier: provider }),
];

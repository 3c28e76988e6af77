import { InvalidTokenError } from '@modelcontextprotocol/sdk/server/auth/errors.js';
import { requireBearerAuth } from '@modelcontextprotocol/sdk/server/auth/middleware/bearerAuth.js';
import type { OAuthServerProvider } from '@modelcontextprotocol/sdk/server/auth/provider.js';
import { mcpAuthRouter } from '@modelcontextprotocol/sdk/server/auth/router.js';

export const refusal = () => new InvalidTokenError('Unknown token');
export const routes = (provider: OAuthServerProvider, issuerUrl: URL) => [
  mcpAuthRouter({ provider, issuerUrl }),
  requireBearerAuth({ verifier: provider }),
];

import type { OAuthClientProvider } from '@modelcontextprotocol/sdk/client/auth.js';

const saved = new Map<string, string>();

export const forgetful: Pick<OAuthClientProvider, 'invalidateCredentials'> = {
  invalidateCredentials(scope) {
    if (scope === 'all') saved.clear();
  },
};

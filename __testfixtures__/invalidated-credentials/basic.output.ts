import type { OAuthClientProvider } from '@modelcontextprotocol/client';

const saved = new Map<string, string>();

export const forgetful: Pick<OAuthClientProvider, 'invalidateCredentials'> = {
  invalidateCredentials(scope) {
    if (scope === 'all' || scope === 'client') saved.clear();
  },
};

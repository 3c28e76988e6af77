import type { AuthInfo } from '@modelcontextprotocol/sdk/server/auth/types.js';

declare module '@modelcontextprotocol/sdk/server/auth/types.js' {
  interface AuthInfo {
    tenant?: string;
  }
}

export const tenantOf = (auth: AuthInfo) => auth.tenant;

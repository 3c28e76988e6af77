import type { AuthInfo } from '@modelcontextprotocol/server';

declare module '@modelcontextprotocol/server' {
  interface AuthInfo {
    tenant?: string;
  }
}

export const tenantOf = (auth: AuthInfo) => auth.tenant;

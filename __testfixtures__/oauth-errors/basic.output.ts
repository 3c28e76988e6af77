import { OAuthError, OAuthErrorCode } from '@modelcontextprotocol/server';

export const isExpired = (error: unknown) => error instanceof OAuthError && error.code === 'invalid_grant';
export const refusal = () => new OAuthError(OAuthErrorCode.InvalidToken, 'Unknown token');

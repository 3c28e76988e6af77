import { InvalidGrantError, InvalidTokenError } from '@modelcontextprotocol/sdk/server/auth/errors.js';

export const isExpired = (error: unknown) => error instanceof InvalidGrantError;
export const refusal = () => new InvalidTokenError('Unknown token');

import type { Client } from '@modelcontextprotocol/client';
import { SdkError, SdkErrorCode } from '@modelcontextprotocol/client';

export const ping = (client: Client) => client.ping().catch((error: Error) => error.name === '$ZodError' || isInvalidResult(error));

/** An answer of the peer that does not fit its schema. */
function isInvalidResult(error: unknown): error is SdkError {
  return error instanceof SdkError && error.code === SdkErrorCode.InvalidResult;
}

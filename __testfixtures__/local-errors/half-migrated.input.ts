import { ProtocolError, SdkErrorCode } from '@modelcontextprotocol/client';

export const isSlow = (error: unknown) => error instanceof ProtocolError && error.code === SdkErrorCode.RequestTimeout;
export const slow = () => new ProtocolError(SdkErrorCode.RequestTimeout, 'too slow');

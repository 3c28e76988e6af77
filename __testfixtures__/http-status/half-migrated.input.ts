import { SdkHttpError } from '@modelcontextprotocol/client';

export const describe = (error: unknown) => (error instanceof SdkHttpError && error.code >= 500 ? `${error.code}` : '');

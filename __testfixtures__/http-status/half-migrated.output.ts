import { SdkHttpError } from '@modelcontextprotocol/client';

export const describe = (error: unknown) => (error instanceof SdkHttpError && error.status >= 500 ? `${error.status}` : '');

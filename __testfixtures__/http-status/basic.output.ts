import { SdkHttpError } from '@modelcontextprotocol/client';

export const isGone = (error: unknown) => error instanceof SdkHttpError && error.status === 404;

import { StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

export const isGone = (error: unknown) => error instanceof StreamableHTTPError && error.code === 404;

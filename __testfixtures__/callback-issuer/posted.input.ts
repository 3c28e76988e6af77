import type { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

export const finish = (transport: StreamableHTTPClientTransport, body: { code: string }) => transport.finishAuth(body.code);

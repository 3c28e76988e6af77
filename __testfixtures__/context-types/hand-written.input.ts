import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';

interface Call {
  /** Ends with the request. */
  signal: AbortSignal;
  sessionId?: string;
  authInfo?: { token: string };
}

const server = new McpServer({ name: 'shop', version: '1.0.0' });
const stop = async (call: Call) => ({ content: [], isError: call.signal.aborted || !call.authInfo });

server.registerTool('stop', {}, stop);
server.registerTool('cast', {}, async (extra) => ({ content: [], isError: !(extra as { _meta?: object })._meta }));

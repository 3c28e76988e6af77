import { McpServer } from '@modelcontextprotocol/server';

interface Call {
  mcpReq: {
    /** Ends with the request. */
    signal: AbortSignal;
  };
  sessionId?: string;
  http?: {
    authInfo?: { token: string };
  };
}

const server = new McpServer({ name: 'shop', version: '1.0.0' });
const stop = async (call: Call) => ({ content: [], isError: call.mcpReq.signal.aborted || !call.http?.authInfo });

server.registerTool('stop', {}, stop);
server.registerTool('cast', {}, async (extra) => ({ content: [], isError: !(extra as { mcpReq?: { _meta?: object } }).mcpReq?._meta }));

import { McpServer } from '@modelcontextprotocol/server';

const server = new McpServer({ name: 'shop', version: '1.0.0' });
const isLate = (options: { signal?: AbortSignal; grace?: number }) => options.signal?.aborted;

server.registerTool('check', {}, async (extra) => ({ content: [], isError: isLate({ signal: extra.mcpReq.signal }) }));

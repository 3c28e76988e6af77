import { McpServer } from '@modelcontextprotocol/server';

const server = new McpServer({ name: 'shop', version: '1.0.0' });

server.registerTool('flat', {}, async ({ mcpReq: { signal, id }, sessionId, http: { authInfo } = {} }) => ({
  content: [{ type: 'text', text: `${signal.aborted} ${sessionId} ${id} ${authInfo?.token}` }],
}));
server.registerTool('tall', {}, async (extra) => {
  const {
    mcpReq: {
      // stops the work
      signal,
      _meta = {}, // may be absent
    },
  } = extra;
  const controller = new AbortController();
  return { content: [{ type: 'text', text: `${signal === controller.signal} ${_meta} ${extra.http!.authInfo!.token}` }] };
});

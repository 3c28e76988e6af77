import { registerAppResource, registerAppTool } from '@modelcontextprotocol/ext-apps/server';
import { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';

export const server = new McpServer({ name: 'shop', version: '1.0.0' });
const _meta = { ui: { resourceUri: 'ui://till' } };

registerAppTool(server, 'open', { inputSchema: z.object({ till: z.number() }), _meta }, async ({ till }, extra) => {
  extra.mcpReq.signal.throwIfAborted();
  return { content: [{ type: 'text', text: `Opened till ${till}` }] };
});
registerAppTool(server, 'count', { _meta }, async ({ mcpReq: { id: requestId } }) => ({
  content: [{ type: 'text', text: String(requestId) }],
}));
registerAppResource(server, 'till', 'ui://till', {}, async (uri, extra) => ({
  contents: [{ uri: uri.href, text: `<p>${extra.http?.authInfo?.clientId}</p>` }],
}));

import { McpServer } from '@modelcontextprotocol/server';

const server = new McpServer({ name: 'shop', version: '1.0.0' });

/* @mcp-codemod-error Could not automatically migrate .tool() call. Manual migration required. */
server.tool('open', async () => ({ content: [] }));

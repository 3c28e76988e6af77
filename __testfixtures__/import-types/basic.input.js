/** @param {import('@modelcontextprotocol/sdk/server/mcp.js').McpServer} server */
export const close = (server) => server.close();

/** @param {import('@modelcontextprotocol/server').McpServer} server */
export const close = (server) => server.close();

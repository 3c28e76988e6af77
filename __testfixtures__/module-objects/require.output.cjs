const mcp = require('@modelcontextprotocol/server');

module.exports = async () => [new mcp.McpServer({ name: 'shop', version: '1.0.0' }), await import('@modelcontextprotocol/server/stdio')];

const mcp = require('@modelcontextprotocol/sdk/server/mcp.js');

module.exports = async () => [new mcp.McpServer({ name: 'shop', version: '1.0.0' }), await import('@modelcontextprotocol/sdk/server/stdio.js')];

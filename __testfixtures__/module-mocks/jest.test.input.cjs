const { McpServer } = require('@modelcontextprotocol/sdk/server/mcp.js');

jest.mock('@modelcontextprotocol/sdk/server/mcp.js');
jest.mock('@modelcontextprotocol/sdk/server/stdio.js', () => ({ StdioServerTransport: jest.fn() }));
jest.mock('@modelcontextprotocol/sdk/types.js', () => ({ CallToolRequestSchema: {} }));

test('makes no server', () => expect(McpServer).not.toHaveBeenCalled());

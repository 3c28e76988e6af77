const { McpServer } = require('@modelcontextprotocol/server');

jest.mock('@modelcontextprotocol/server', () => ({
  ...jest.requireActual('@modelcontextprotocol/server'),
  McpServer: jest.createMockFromModule('@modelcontextprotocol/server').McpServer,
}));
jest.mock('@modelcontextprotocol/server/stdio', () => ({
  ...jest.requireActual('@modelcontextprotocol/server/stdio'),
  StdioServerTransport: jest.fn(),
}));

test('makes no server', () => expect(McpServer).not.toHaveBeenCalled());

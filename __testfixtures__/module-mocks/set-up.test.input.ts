import { vi } from 'vitest';

vi.mock('@modelcontextprotocol/sdk/client/index.js', () => {
  // Every client is the same one.
  const client = { connect: vi.fn() };
  return {
    Client: vi.fn(() => ({
      ...client,
    })),
  };
});
vi.mock('@modelcontextprotocol/sdk/client/sse.js', () => {
  class Transport {}
  return { SSEClientTransport: Transport };
});
vi.mock('@modelcontextprotocol/sdk/server/mcp.js', () => {
  const made = vi.fn();
  return { McpServer: made };
});
vi.mock('@modelcontextprotocol/sdk/server/index.js', () => {
  const made = vi.fn(() => ({}));
  return { Server: made };
});

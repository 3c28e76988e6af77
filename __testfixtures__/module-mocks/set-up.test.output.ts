import { vi } from 'vitest';

vi.mock('@modelcontextprotocol/client', async (importOriginal) => {
  // Every client is the same one.
  const client = { connect: vi.fn() };
  class Transport {}
  return {
    ...(await importOriginal<object>()),
    Client: vi.fn(() => ({
      ...client,
    })),
    SSEClientTransport: Transport,
  };
});
vi.mock('@modelcontextprotocol/server', async (importOriginal) => ({
  ...(await importOriginal<object>()),
  ...(() => {
    const made = vi.fn();
    return { McpServer: made };
  })(),
  ...(() => {
    const made = vi.fn(() => ({}));
    return { Server: made };
  })(),
}));

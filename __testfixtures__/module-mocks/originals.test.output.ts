import { vi } from 'vitest';

vi.mock('@modelcontextprotocol/client', async (importOriginal) => ({
  ...(await importOriginal<object>()),
  Client: vi.fn(),
  ...(await (async () => {
    // Signing in always works.
    return { auth: vi.fn() };
  })()),
}));
vi.mock('@modelcontextprotocol/client/stdio', async () => ({
  ...(await vi.importActual('@modelcontextprotocol/client/stdio')),
  StdioClientTransport: vi.fn(),
}));

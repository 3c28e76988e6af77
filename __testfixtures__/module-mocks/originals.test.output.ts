import { vi } from 'vitest';

vi.mock('@modelcontextprotocol/client', async (importOriginal) => ({
  ...(await importOriginal<object>()),
  Client: vi.fn(),
  // Signing in always works.
  auth: vi.fn(),
}));
vi.mock('@modelcontextprotocol/client/stdio', async () => ({
  ...(await vi.importActual('@modelcontextprotocol/client/stdio')),
  StdioClientTransport: vi.fn(),
}));

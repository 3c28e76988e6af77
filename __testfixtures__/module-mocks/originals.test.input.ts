import { vi } from 'vitest';

vi.mock('@modelcontextprotocol/sdk/client/index.js', () => ({ Client: vi.fn() }));
vi.mock('@modelcontextprotocol/sdk/client/auth.js', async (importOriginal) => {
  const actual = await importOriginal<typeof import('@modelcontextprotocol/sdk/client/auth.js')>();
  // Signing in always works.
  return { ...actual, auth: vi.fn() };
});
vi.mock('@modelcontextprotocol/sdk/client/stdio.js', async () => ({
  ...(await vi.importActual('@modelcontextprotocol/sdk/client/stdio.js')),
  StdioClientTransport: vi.fn(),
}));

import { vi } from 'vitest';

vi.mock('@modelcontextprotocol/client', async (importOriginal) => ({
  ...(await importOriginal<object>()),
  Client: vi.fn(),
  StreamableHTTPClientTransport: vi.fn(),
  SdkHttpError: class extends Error {},
}));

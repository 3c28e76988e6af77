import { expect, vi } from 'vitest';

const setRequestHandler = vi.hoisted(() => vi.fn());
vi.mock('@modelcontextprotocol/server', async (importOriginal) => ({
  ...(await importOriginal()),
  Server: vi.fn(() => ({ setRequestHandler })),
}));

expect(setRequestHandler).toHaveBeenCalledWith('tools/list', expect.any(Function));

import { expect, test, vi } from 'vitest';

test('sets a handler', () => {
  const server = { setRequestHandler: vi.fn() };
  expect(server.setRequestHandler).toHaveBeenCalledWith('tools/call', expect.any(Function));
});

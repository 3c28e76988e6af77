import { CallToolRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, test, vi } from 'vitest';

test('sets a handler', () => {
  const server = { setRequestHandler: vi.fn() };
  expect(server.setRequestHandler).toHaveBeenCalledWith(CallToolRequestSchema, expect.any(Function));
});

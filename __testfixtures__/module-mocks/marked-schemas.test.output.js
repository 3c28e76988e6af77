import { expect, it, vi } from 'vitest';
import { Server } from '@modelcontextprotocol/server';


it('sets a handler for calls', () => {
  const server = new Server({ name: 'shop', version: '1.0.0' }, { capabilities: { tools: {} } });
  const set = vi.spyOn(server, 'setRequestHandler').mockReturnValue();
  server.setRequestHandler('tools/call', () => ({ content: [] }));
  expect(set.mock.calls.filter((call) => call[0] === 'tools/call')).toHaveLength(1);
});

import { expect, it, vi } from 'vitest';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { CallToolRequestSchema } from '@modelcontextprotocol/sdk/types.js';

vi.mock('@modelcontextprotocol/sdk/types.js', () => ({ CallToolRequestSchema: { name: 'callTool' } }));

it('sets a handler for calls', () => {
  const server = new Server({ name: 'shop', version: '1.0.0' }, { capabilities: { tools: {} } });
  const set = vi.spyOn(server, 'setRequestHandler').mockReturnValue();
  server.setRequestHandler(CallToolRequestSchema, () => ({ content: [] }));
  expect(set.mock.calls.filter((call) => call[0].name === 'callTool')).toHaveLength(1);
});

import type { ServerContext, ServerNotification } from '@modelcontextprotocol/server';
import { expect, vi } from 'vitest';

type Extra = ServerContext;
const sent: ServerNotification[] = [];

function makeExtra(overrides: Partial<Omit<Extra, 'mcpReq'> & { mcpReq: Partial<Extra['mcpReq']> }> = {}): Extra {
  return {
    ...overrides,
    mcpReq: {
      signal: new AbortController().signal,
      id: 1, // any id will do
      notify: (async (notification: ServerNotification) => void sent.push(notification)) as ServerContext['mcpReq']['notify'],
      send: vi.fn(),
      method: 'tools/call',
      requestState: () => undefined,
      log: async () => {},
      elicitInput: () => Promise.reject(new Error('Not available in this context')),
      requestSampling: () => Promise.reject(new Error('Not available in this context')),
      ...overrides.mcpReq,
    },
  };
}

const extra = makeExtra({ mcpReq: { _meta: { progressToken: 7 } }, http: { req: new Request('http://localhost/mcp', { headers: { from: 'ada' } }) } });
expect(extra.mcpReq.send).not.toHaveBeenCalled();

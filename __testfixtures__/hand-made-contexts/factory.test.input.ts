import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { ServerNotification, ServerRequest } from '@modelcontextprotocol/sdk/types.js';
import { expect, vi } from 'vitest';

type Extra = RequestHandlerExtra<ServerRequest, ServerNotification>;
const sent: ServerNotification[] = [];

function makeExtra(overrides: Partial<Extra> = {}): Extra {
  return {
    signal: new AbortController().signal,
    requestId: 1, // any id will do
    sendNotification: async (notification) => void sent.push(notification),
    sendRequest: vi.fn(),
    ...overrides,
  };
}

const extra = makeExtra({ _meta: { progressToken: 7 }, requestInfo: { headers: { from: 'ada' } } });
expect(extra.sendRequest).not.toHaveBeenCalled();

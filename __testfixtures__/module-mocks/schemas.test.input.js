import { expect, vi } from 'vitest';

const setRequestHandler = vi.hoisted(() => vi.fn());
vi.mock('@modelcontextprotocol/sdk/server/index.js', () => ({ Server: vi.fn(() => ({ setRequestHandler })) }));
vi.mock('@modelcontextprotocol/sdk/types.js', () => ({ ListToolsRequestSchema: 'list' }));

expect(setRequestHandler).toHaveBeenCalledWith('list', expect.any(Function));

import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { expect, vi } from 'vitest';
import { install } from './tools.js';

const handlers = new Map<string, () => unknown>();
const recording = {
  tool(name: string, description: string, _shape: unknown, handler: () => unknown) {
    handlers.set(`${name}: ${description}`, handler);
  },
};
install(recording as unknown as McpServer);

const tool = vi.fn();
install({ tool } as unknown as McpServer);
const call = tool.mock.calls.find(([name]) => name === 'price')!;
expect(call[1]).toBe('Prices an item');
expect(await call[3]({})).toEqual({ content: [] });

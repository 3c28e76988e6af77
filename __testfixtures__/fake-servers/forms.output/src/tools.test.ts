import type { McpServer } from '@modelcontextprotocol/server';
import { expect, vi } from 'vitest';
import { install } from './tools.js';

const handlers = new Map<string, () => unknown>();
const recording = {
  registerTool(name: string, { description }: { description: string }, handler: () => unknown) {
    handlers.set(`${name}: ${description}`, handler);
  },
};
install(recording as unknown as McpServer);

const tool = vi.fn();
install({ registerTool: tool } as unknown as McpServer);
const call = tool.mock.calls.find(([name]) => name === 'price')!;
expect(call[1].description).toBe('Prices an item');
expect(await call[2]({})).toEqual({ content: [] });

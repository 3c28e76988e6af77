import type { RegisteredTool } from '@modelcontextprotocol/server';
import { vi } from 'vitest';

export const tool: RegisteredTool = {
  enabled: true,
  enable: vi.fn(),
  disable: vi.fn(),
  update: vi.fn(),
  remove: vi.fn(),
  handler: () => ({ content: [] }),
  executor: async () => ({ content: [] }),
};

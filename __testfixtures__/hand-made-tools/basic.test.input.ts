import type { RegisteredTool } from '@modelcontextprotocol/sdk/server/mcp.js';
import { vi } from 'vitest';

export const tool: RegisteredTool = {
  enabled: true,
  enable: vi.fn(),
  disable: vi.fn(),
  update: vi.fn(),
  remove: vi.fn(),
  handler: () => ({ content: [] }),
};

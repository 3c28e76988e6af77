import { expect } from 'vitest';

export const saysWhy = (start: () => void) => expect(start).toThrow(/No help: MCP error -32601: Method not found/);

import { expect, vi } from 'vitest';
import { install } from './tools.js';

const server = { registerTool: vi.fn() };
install(server);
expect(server.registerTool).toHaveBeenCalledWith('price', { description: 'Prices an item', inputSchema: expect.any(Object) }, expect.any(Function));

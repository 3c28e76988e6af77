import { expect, vi } from 'vitest';
import { install } from './tools.js';

const server = { tool: vi.fn() };
install(server);
expect(server.tool).toHaveBeenCalledWith('price', 'Prices an item', expect.any(Object), expect.any(Function));

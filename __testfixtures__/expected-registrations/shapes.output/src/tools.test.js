import { expect, vi } from 'vitest';
import { install } from './tools.js';

const server = { registerTool: vi.fn() };
install(server);
expect(server.registerTool).toHaveBeenCalledWith('price', { inputSchema: expect.objectContaining({ shape: { sku: expect.anything() } }) }, expect.any(Function));
expect(Object.keys(server.registerTool.mock.calls[0][1].inputSchema.shape)).toEqual(['sku']);

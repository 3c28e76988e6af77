import { vi } from 'vitest';
import { install } from './tools.js';

const server = { registerTool: vi.fn() };
install(server);
const [, { inputSchema: { shape } }, handler] = server.registerTool.mock.calls[0];
await handler({ sku: shape.sku.parse('a') });

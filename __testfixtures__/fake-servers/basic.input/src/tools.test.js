import { vi } from 'vitest';
import { install } from './tools.js';

const server = { tool: vi.fn() };
install(server);
const [, , shape, handler] = server.tool.mock.calls[0];
await handler({ sku: shape.sku.parse('a') });

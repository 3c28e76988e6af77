import { expect, vi } from 'vitest';
import { install } from './tools.js';

const server = { registerTool: vi.fn() };
install(server, {});
expect(server.registerTool.mock.calls).toMatchSnapshot();

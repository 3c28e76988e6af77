import { mock } from 'node:test';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import sinon from 'sinon';
import { vi } from 'vitest';
import { install } from './tools.js';

const stub = sinon.createStubInstance(McpServer);
install(stub);
console.log(stub.tool.calledOnce, stub.tool.getCall(0).args[1]);

const server = new McpServer({ name: 'shop', version: '1.0.0' });
const spy = vi.spyOn(server, 'tool');
const method = mock.method(server, 'tool');
install(server);
console.log(spy.mock.calls[0][1], method.mock.calls[0].arguments[1]);

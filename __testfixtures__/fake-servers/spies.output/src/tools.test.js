import { mock } from 'node:test';
import { McpServer } from '@modelcontextprotocol/server';
import sinon from 'sinon';
import { vi } from 'vitest';
import { install } from './tools.js';

const stub = sinon.createStubInstance(McpServer);
install(stub);
console.log(stub.registerTool.calledOnce, stub.registerTool.getCall(0).args[1].description);

const server = new McpServer({ name: 'shop', version: '1.0.0' });
const spy = vi.spyOn(server, 'registerTool');
const method = mock.method(server, 'registerTool');
install(server);
console.log(spy.mock.calls[0][1].description, method.mock.calls[0].arguments[1].description);

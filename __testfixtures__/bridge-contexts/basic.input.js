import { EventEmitter } from 'node:events';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';

const bus = new EventEmitter().on('call', (call) => console.error(call.requestId));
new McpServer({ name: 'shop', version: '1.0.0' }).registerTool('open', {}, (extra) => bus.emit('call', extra));

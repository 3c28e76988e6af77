import { McpServer } from '@modelcontextprotocol/server';
import { withV1Methods } from './v1-bridge.js';

const server = new McpServer({ name: 'shop', version: '1.0.0' });
export const addTool = (name, ...rest) => withV1Methods(server).tool(`shop_${name}`, ...rest);

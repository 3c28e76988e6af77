import { McpServer } from '@modelcontextprotocol/server';
import { withV1Methods } from './v1-bridge.js';

export const server = new McpServer({ name: 'shop', version: '1.0.0' });

export function install(host) {
  withV1Methods(host).tool('price', async () => ({ content: [] }));
}

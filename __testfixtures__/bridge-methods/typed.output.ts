import { McpServer } from '@modelcontextprotocol/server';
import { withV1Methods } from './v1-bridge.js';

const server = new McpServer({ name: 'shop', version: '1.0.0' });

export function addAll(rows: Parameters<typeof Reflect.apply>[2][]) {
  for (const row of rows) (withV1Methods(server).tool as (...args: unknown[]) => unknown).apply(server, Array.from(row));
}

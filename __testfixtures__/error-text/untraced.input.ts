export { Client } from '@modelcontextprotocol/sdk/client/index.js';
export const isFromPeer = (line: string) => line.startsWith('MCP error');

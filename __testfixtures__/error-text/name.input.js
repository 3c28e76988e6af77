export { Client } from '@modelcontextprotocol/sdk/client/index.js';
export const isFromPeer = (error) => error.name === 'McpError';

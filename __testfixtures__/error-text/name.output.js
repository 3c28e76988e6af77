export { Client } from '@modelcontextprotocol/client';
export const isFromPeer = (error) => error.name === 'ProtocolError';

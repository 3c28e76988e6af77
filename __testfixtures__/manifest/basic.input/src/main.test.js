export { Client } from '@modelcontextprotocol/sdk/client/index.js';

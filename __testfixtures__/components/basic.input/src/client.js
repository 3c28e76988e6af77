import { Client } from '@modelcontextprotocol/sdk/client/index.js';

export const client = new Client({ name: 'till', version: '1.0.0' });

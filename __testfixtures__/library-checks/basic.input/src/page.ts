import { Client } from '@modelcontextprotocol/sdk/client/index.js';

export const client = new Client({ name: 'page', version: '1.0.0' });

import { Client } from '@modelcontextprotocol/sdk/client/index.js';

export const client = new Client({ name: 'till', version: '1.0.0', till: 3 }, { capabilities: { tools: {} } });

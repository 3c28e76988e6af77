import { Client } from '@modelcontextprotocol/client';

export const client: Client = new Client({ name: 'till', version: '1.0.0' });

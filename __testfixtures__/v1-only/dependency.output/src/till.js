import { Client } from '@modelcontextprotocol/client';

export const client = new Client({ name: 'till', version: '1.0.0' });

import { Client } from '@modelcontextprotocol/client';

export const client = new Client({ name: 'page', version: '1.0.0' });

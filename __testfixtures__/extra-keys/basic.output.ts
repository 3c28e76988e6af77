import { Client, type ClientCapabilities, type Implementation } from '@modelcontextprotocol/client';

export const client = new Client({ name: 'till', version: '1.0.0', till: 3 } as Implementation, { capabilities: { tools: {} } as ClientCapabilities });

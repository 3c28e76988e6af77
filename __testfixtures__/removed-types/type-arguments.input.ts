import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { Notification, Request, Result } from '@modelcontextprotocol/sdk/types.js';

export const client: Client<Request, Notification, Result> = new Client<Request>({ name: 'till', version: '1.0.0' });

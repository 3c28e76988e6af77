import { Client } from '@modelcontextprotocol/client';

await new Client({ name: 'till', version: '1.0.0' }).connect(new WebSocketClientTransport(new URL('ws://localhost')));

import { Client } from '@modelcontextprotocol/client';
import { WebSocketClientTransport } from '@modelcontextprotocol/sdk/client/websocket.js';

await new Client({ name: 'till', version: '1.0.0' }).connect(new WebSocketClientTransport(new URL('ws://localhost')));

import { EventEmitter } from 'node:events';
import { SSEClientTransport } from '@modelcontextprotocol/client';
import { issuerOf, rememberIssuer } from './oauth-issuers.js';

const events = new EventEmitter();

export function onCallback(req, res) {
  const { code, state } = req.query;
  rememberIssuer(code, req.query.iss);
  if (state === 'ours') events.emit('code', code);
  res.end();
}

export async function signIn(url) {
  const transport = new SSEClientTransport(url);
  const code = await new Promise((resolve) => events.once('code', resolve));
  await transport.finishAuth(code, issuerOf(code));
}

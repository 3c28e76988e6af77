import { createServer } from 'node:http';
import { rememberIssuer } from './oauth-issuers.js';

export function waitForCode(): Promise<string> {
  return new Promise((resolve) => {
    createServer((req, res) => {
      const code = rememberIssuer(new URL(req.url ?? '', 'http://localhost').searchParams.get('code'), new URL(req.url ?? '', 'http://localhost').searchParams.get('iss'));
      res.end();
      if (code) resolve(code);
    }).listen(7000);
  });
}

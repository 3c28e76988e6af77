import { createServer } from 'node:http';

export function waitForCode(): Promise<string> {
  return new Promise((resolve) => {
    createServer((req, res) => {
      const code = new URL(req.url ?? '', 'http://localhost').searchParams.get('code');
      res.end();
      if (code) resolve(code);
    }).listen(7000);
  });
}

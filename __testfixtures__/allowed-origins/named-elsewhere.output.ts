import { createMcpExpressApp } from '@modelcontextprotocol/express';
import { localhostAllowedOrigins } from '@modelcontextprotocol/server';

const DASHBOARD = 'https://dashboard.example:8443';

export const app = createMcpExpressApp({ host: 'localhost', allowedOrigins: [...localhostAllowedOrigins(), 'dashboard.example'] });
app.use((_req, res, next) => {
  res.setHeader('Access-Control-Allow-Origin', DASHBOARD);
  next();
});

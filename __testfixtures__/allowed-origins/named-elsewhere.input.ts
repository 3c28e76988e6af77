import { createMcpExpressApp } from '@modelcontextprotocol/sdk/server/express.js';

const DASHBOARD = 'https://dashboard.example:8443';

export const app = createMcpExpressApp({ host: 'localhost' });
app.use((_req, res, next) => {
  res.setHeader('Access-Control-Allow-Origin', DASHBOARD);
  next();
});

import { createMcpExpressApp } from '@modelcontextprotocol/express';
import { localhostAllowedOrigins } from '@modelcontextprotocol/server';
import cors from 'cors';

export const app = createMcpExpressApp({ allowedOrigins: [...localhostAllowedOrigins(), 'app.example'] });
app.use(cors({ origin: ['https://app.example', 'http://localhost:5173'] }));

import { createMcpExpressApp } from '@modelcontextprotocol/express';
import cors from 'cors';

export const app = createMcpExpressApp();
app.use(cors());

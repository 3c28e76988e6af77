import { createMcpExpressApp } from '@modelcontextprotocol/sdk/server/express.js';
import cors from 'cors';

export const app = createMcpExpressApp();
app.use(cors());

import type { Server } from '@modelcontextprotocol/sdk/server/index.js';

export const tasksOf = (server: Server) => server['_taskStore'];

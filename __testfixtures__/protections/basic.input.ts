import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';

export const transport = new StdioServerTransport();

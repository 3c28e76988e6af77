import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';

export const transport = new StdioServerTransport();

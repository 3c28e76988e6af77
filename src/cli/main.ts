import { Command } from 'commander';

new Command('mcp-migrate').description('Move a project from MCP TypeScript SDK v1 to v2').parse();

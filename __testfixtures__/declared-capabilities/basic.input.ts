import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';

const gateway = new McpServer({ name: 'shop', version: '1.0.0' }, { capabilities: { prompts: {} }, instructions: 'Relays' });
gateway.server.fallbackRequestHandler = async () => ({ prompts: [] });

import { McpServer } from '@modelcontextprotocol/server';

const gateway = new McpServer({ name: 'shop', version: '1.0.0' }, { instructions: 'Relays' });
gateway.server.registerCapabilities({ prompts: {} });
gateway.server.fallbackRequestHandler = async () => ({ prompts: [] });

import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { CallToolResultSchema } from '@modelcontextprotocol/sdk/types.js';

type Call = Parameters<Client['callTool']>;

export class Traced extends Client {
  override callTool(params: Call[0], schema?: typeof CallToolResultSchema, options?: Parameters<Client['callTool']>[2]) {
    console.error(params.name);
    return super.callTool(params, schema, options);
  }
}

export const boil = (client: Traced) => client.callTool({ name: 'boil' }, CallToolResultSchema, { timeout: 100 });

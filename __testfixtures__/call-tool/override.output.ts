import { Client } from '@modelcontextprotocol/client';

type Call = Parameters<Client['callTool']>;

export class Traced extends Client {
  override callTool(params: Call[0], options?: Parameters<Client['callTool']>[1]) {
    console.error(params.name);
    return super.callTool(params, options);
  }
}

export const boil = (client: Traced) => client.callTool({ name: 'boil' }, { timeout: 100 });

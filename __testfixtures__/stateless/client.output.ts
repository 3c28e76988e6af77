import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

const client = new Client({ name: 'caller', version: '1.0.0' }, { versionNegotiation: { mode: 'auto' } });
await client.connect(new StreamableHTTPClientTransport(new URL(process.env.MCP_URL ?? '')));
const { content } = await client.callTool({ name: 'echo', arguments: { text: 'hello' } });
console.log(content);
await client.close();

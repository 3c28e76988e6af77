// Pieces of v1 servers, from which the tests put projects together.
const SDK = '@modelcontextprotocol/sdk';
const HOMES: Record<string, string> = {
  randomUUID: 'node:crypto',
  McpServer: `${SDK}/server/mcp.js`,
  SSEServerTransport: `${SDK}/server/sse.js`,
  StdioServerTransport: `${SDK}/server/stdio.js`,
  StreamableHTTPServerTransport: `${SDK}/server/streamableHttp.js`,
  isInitializeRequest: `${SDK}/types.js`,
  InitializeRequestSchema: `${SDK}/types.js`,
  SubscribeRequestSchema: `${SDK}/types.js`,
  z: 'zod',
};

/** Puts the imports that each file needs in front of it. */
export function withImports(files: Record<string, string>) {
  const complete = ([path, text]: [string, string]) => {
    const load = (names: string, from: string) =>
      path.endsWith('.cjs') ? `const ${names} = require('${from}');\n` : `import ${names} from '${from}';\n`;
    const used = Object.entries(HOMES).filter(([name]) => new RegExp(`\\b${name}\\b`).test(text));
    const imports = used.map(([name, from]) => load(`{ ${name} }`, from)).join('');
    return [path, `${imports}${text.includes('express(') ? load('express', 'express') : ''}${text}\n`];
  };
  return Object.fromEntries(Object.entries(files).map(complete));
}

export const NEW = "new McpServer({ name: 'test', version: '1.0.0' })";
export const reply = (text: string) => `({ content: [{ type: 'text', text: String(${text}) }] })`;
export const echo = (server = 'server') =>
  `${server}.registerTool('echo', { inputSchema: { text: z.string() } }, async ({ text }) => ${reply('text')});`;
export const tool = (body: string) =>
  `server.registerTool('work', {}, async (extra) => {\n  ${body}\n  return ${reply("'done'")};\n});`;
export const builder = (body = '') =>
  `function build() {\n  const server = ${NEW};\n  ${echo()}\n  ${body}\n  return server;\n}`;

export const app = (routes: string) =>
  `const app = express();\napp.use(express.json());\n${routes}\napp.listen(Number(process.env.PORT), '127.0.0.1');`;

/** A new transport for each request. */
export const perRequest = (server: string, before = '') =>
  app(`app.post('/mcp', async (req, res) => {
  ${before}
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  await ${server}.connect(transport);
  await transport.handleRequest(req, res, req.body);
});`);

/** One transport, which has one session or none. */
export const once = (server: string, generator = 'randomUUID') =>
  `const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: ${generator} });
await ${server}.connect(transport);
${app("app.all('/mcp', (req, res) => transport.handleRequest(req, res, req.body));")}`;

export const sessions = ({ server = 'build()', opening = '', known = '', options = '', routes = '' } = {}) =>
  app(`const transports = new Map<string, StreamableHTTPServerTransport>();
${routes}
app.all('/mcp', async (req, res) => {
  const id = req.header('mcp-session-id');
  if (id && transports.has(id)) {
    ${known}
    await transports.get(id)?.handleRequest(req, res, req.body);
  } else if (isInitializeRequest(req.body)) {
    ${opening}
    const transport: StreamableHTTPServerTransport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void transports.set(id, transport),
      ${options}
    });
    await ${server}.connect(transport);
    await transport.handleRequest(req, res, req.body);
  } else {
    res.status(400).end();
  }
});`);

export const stdio = (server: string) => `await ${server}.connect(new StdioServerTransport());`;

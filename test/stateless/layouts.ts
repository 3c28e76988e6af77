// The ways in which a project can hold its one server. Each takes the code that serves an expression.
import { builder, echo, NEW } from './snippets.js';

type Serve = (server: string) => string;
const made = `const server = ${NEW};\n${echo()}`;

export const LAYOUTS: Record<string, (serve: Serve) => Record<string, string>> = {
  'a named import': (serve) => ({
    'server.ts': `export ${made}`,
    'index.ts': `import { server } from './server.js';\n${serve('server')}`,
  }),
  'a default import': (serve) => ({
    'server.ts': `${made}\nexport default server;`,
    'index.ts': `import mcp from './server.js';\n${serve('mcp')}`,
  }),
  'an import that a test uses too': (serve) => ({
    'server.ts': `${made}\nexport { server };`,
    'server.test.ts': "import { server } from './server.js';\nconsole.log(server.isConnected());",
    'index.ts': `import { server as mcp } from './server.js';\n${serve('mcp')}`,
  }),
  'an import that the importer sets up': (serve) => ({
    'server.ts': `export const server = ${NEW};`,
    'index.ts': `import { server } from './server.js';\n${echo()}\n${serve('server')}`,
  }),
  'a member of module.exports': (serve) => ({
    'server.cjs': `${made}\nmodule.exports = { server };`,
    'index.cjs':
      `const { server } = require('./server.cjs');\nasync function main() {\n${serve('server')}\n}\nmain();`.replace(
        /: Streamable\w+|<string, \w+>/g,
        '',
      ),
  }),
  'a parameter': (serve) => ({
    'serve.ts': `export async function serve(server: McpServer) {\n${serve('server')}\n}`,
    'index.ts': `import { serve } from './serve.js';\n${made}\nawait serve(server);`,
  }),
  'the result of a function that awaits': (serve) => ({
    'index.ts': `async ${builder()}\nconst server = await build();\n${serve('server')}`,
  }),
  'a public field': (serve) => ({
    'service.ts': `export class Service {\n  readonly server = ${NEW};\n  constructor() {\n    ${echo('this.server')}\n  }\n}`,
    'index.ts': `import { Service } from './service.js';\nconst service = new Service();\n${serve('service.server')}`,
  }),
  'a field behind a method': (serve) => ({
    'index.ts': `class Service {\n  #server: McpServer;\n  constructor() {\n    this.#server = ${NEW};\n    ${echo('this.#server')}\n  }\n  getServer() {\n    return this.#server;\n  }\n}\nconst service = new Service();\n${serve('service.getServer()')}`,
  }),
  'a field that the constructor is given': (serve) => ({
    'index.ts': `${builder()}\nclass Host {\n  constructor(private readonly server: McpServer) {}\n  async start() {\n${serve('this.server')}\n  }\n}\nawait new Host(build()).start();`,
  }),
  'a subclass': (serve) => ({
    'index.ts': `class Echo extends McpServer {\n  constructor() {\n    super({ name: 'test', version: '1.0.0' });\n    ${echo('this')}\n  }\n}\nconst server = new Echo();\n${serve('server')}`,
  }),
  'a loop over a table': (serve) => ({
    'tools.ts': `const add = (server: McpServer) => {\n  ${echo()}\n};\nexport const TOOLS = [{ add }];`,
    'index.ts': `import { TOOLS } from './tools.js';\nconst server = ${NEW};\nfor (const { add } of TOOLS) add(server);\n${serve('server')}`,
  }),
};

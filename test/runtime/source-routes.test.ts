import { expect, test } from 'vitest';
import { Program } from '../../src/runtime/program.js';
import { routesIn } from '../../src/runtime/routes/source-routes.js';
import { Project } from '../../src/workspace/project.js';
import { Workspace } from '../../src/workspace/workspace.js';

const SDK = `
  import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
  import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
  import { createMcpHandler } from '@modelcontextprotocol/server';
  const transport = new StreamableHTTPServerTransport({});`;
const SERVE = 'transport.handleRequest(req, res)';
const HANDLER = `(req, res) => ${SERVE}`;
const WEBHOOK = "app.post('/', (req, res) => deploy());";

function routesOf(main: string, other = '', listeners = 1): string[] {
  const workspace = new Workspace('/nowhere', new Set(), () => false);
  workspace.override('main.ts', SDK + main);
  workspace.override('other.ts', SDK + other);
  const places = routesIn(new Program(new Project(workspace), 'main.ts'), { MCP_PATH: '/set' }, [], listeners);
  return places.map(({ path, isSse }) => (isSse ? `GET ${path}` : path));
}

// biome-ignore format: one case on each line
test.for([
  ['an inline handler', ['/rpc'], `${WEBHOOK} app.post('/rpc', ${HANDLER}); app.get('/stream', ${HANDLER});`],
  ['a named handler behind middleware', ['/rpc'], `function serve(req, res) { ${SERVE} } app.post('/rpc', auth, wrap(serve));`],
  ['a handler from another file', ['/rpc'], "import { serve as mcp } from './other.js'; app.all('/rpc', mcp());", `export const serve = () => ${HANDLER};`],
  ['a constant', ['/v2/rpc'], `import { BASE } from './other.js'; app.post(BASE + '/rpc', ${HANDLER});`, "export const BASE = '/v2';"],
  ['a setting', ['/set'], `const config = { path: process.env.MCP_PATH ?? '/rpc' }; app.post(config.path, ${HANDLER});`],
  ['a parameter', ['/rpc'], `function start(path) { app.post(path, ${HANDLER}); } start('/rpc');`],
  ['a mounted router', ['/api/rpc'], `import router from './other.js'; ${WEBHOOK} const app = express(); app.use('/api/rpc', auth, router);`, `const router = Router(); router.post('/', ${HANDLER}); export default router;`],
  ['a router from a function', ['/rpc'], `function make() { return Router().post('/', ${HANDLER}); } app.use('/rpc', make());`],
  ['a router whose place is not known', [], `${WEBHOOK} export const router = Router().post('/', ${HANDLER});`],
  ['a chain', ['/rpc'], `app.route('/rpc').get(list).post(${HANDLER});`],
  ['a plugin', ['/api/rpc'], `async function plugin(api) { api.route({ method: ['POST'], url: '/rpc', handler: ${HANDLER} }); } app.register(plugin, { prefix: '/api' });`],
  ['a method', ['/rpc'], `class Mcp { handle(req, res) { ${SERVE} } } const mcp = new Mcp(); app.post('/rpc', (q, s) => mcp.handle(q, s)); app.post('/hook', (q, s) => hooks.handle(q, s));`],
  ['a member of an object', ['/rpc'], `const on = { mcp: ${HANDLER}, hook() {} }; app.post('/rpc', on.mcp); app.post('/', on.hook);`],
  ['CommonJS exports', ['/rpc'], "const { mcp, hook } = require('./other.js'); app.post('/rpc', mcp); app.post('/', hook);", `const mcp = ${HANDLER}; module.exports = { mcp, hook };`],
  ['a table of routes', ['/rpc'], `const routes = { '/mcp': deploy, '/rpc': ${HANDLER} }; createServer((q, s) => routes[q.url](q, s));`],
  ['a controller', ['/api/rpc'], `@Controller('api') class Mcp { @Post('rpc') handle(req, res) { ${SERVE} } @Post() other() {} }`],
  ["the project's own handleRequest", [], "class Hooks { handleRequest() {} } const hooks = new Hooks(); app.post('/', (q) => hooks.handleRequest(q));"],
  ['a handler for every path', ['/mcp'], `createServer(${HANDLER});`],
  ['middleware for every path that is left', ['/api/mcp'], `app.post('/mcp', () => deploy()); app.use(${HANDLER});`],
  ['a condition', ['/rpc'], `createServer((req, res) => { if (req.url === '/') deploy(); else if (req.url === '/rpc') ${SERVE}; });`],
  ['a way out', ['/rpc'], `http.createServer((req, res) => { if (req.url !== '/rpc') return deploy(); ${SERVE}; });`],
  ['a path that is settled at run time', ['/mcp', '/api/mcp', '/v1/mcp'], `${WEBHOOK} app.post(read(), ${HANDLER});`],
  ['two such paths', [], `app.post(read(), () => deploy()); app.post(read(), ${HANDLER});`],
  ['SSE', ['GET /events'], "app.get('/events', (req, res) => new SSEServerTransport('/messages', res));"],
  ["v2's handler", ['/rpc'], "const mcp = createMcpHandler(build); const serve = toNodeHandler(mcp); app.all('/rpc', serve); app.post('/', () => mcp.notify.toolsChanged());"],
  ['a default export', ['/mcp'], 'export default createMcpHandler(build);'],
] as [string, string[], string, string?][])('%s leads to %j', ([, paths, main, other]) => {
  expect(routesOf(main, other)).toEqual(paths);
});

test('nothing is called while another listener answers at every path', () => {
  const main = `createServer(() => deploy()); app.post('/rpc', ${HANDLER});`;
  expect([routesOf(main), routesOf(main, '', 2)]).toEqual([['/rpc'], []]);
});

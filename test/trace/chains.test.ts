import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { migrate, writeFiles } from '../rules/migrate.js';
import { CARRIERS, carry } from './carriers.js';

const root = mkdtempSync(join(tmpdir(), 'mcp-migrate-chains-'));
symlinkSync(resolve('node_modules'), join(root, 'node_modules'), 'junction');
afterAll(() => rmSync(root, { recursive: true }));

const V1 = '@modelcontextprotocol/sdk';
const MANIFEST = JSON.stringify({ type: 'module', dependencies: { [V1]: '^1.32.3', zod: '^4.2.0' } });

const program = (ofServer, ofContext) => `import { AsyncLocalStorage } from 'node:async_hooks';
import { EventEmitter } from 'node:events';
import { McpServer } from '${V1}/server/mcp.js';
import { z } from 'zod';

export const server = new McpServer({ name: 'relay', version: '1.0.0' });
${carry(
  ofServer,
  'server',
  (target) => `${target}.tool('who', 'Names the caller', { word: z.string() }, async ({ word }, extra) => {
let text;
${carry(ofContext, 'extra', (it) => `text = [word, ${it}.authInfo?.clientId, ${it}.requestId, ${it}.signal.aborted].join();`, 10)}
return { content: [{ type: 'text', text }] };
});`,
  0,
)}
`;

/** Calls the tool of each program as the same caller, through a transport that is of neither version. */
function answersOf(folders) {
  const script = `for (const folder of ${JSON.stringify(folders)}) {
    const answer = await import('./' + folder + '/main.js').then(({ server }) => new Promise(async (send) => {
      const transport = { start() {}, close() {}, send: async (reply) => send(reply) };
      await server.connect(transport);
      const params = { name: 'who', arguments: { word: 'hello' } };
      transport.onmessage({ jsonrpc: '2.0', id: 7, method: 'tools/call', params }, { authInfo: { clientId: 'ada' } });
    })).then((reply) => reply.result?.content[0].text, (error) => error.message);
    console.log(answer);
  }`;
  writeFiles(root, { 'run.mjs': script });
  return execFileSync(process.execPath, ['run.mjs'], { cwd: root, encoding: 'utf8' }).trimEnd().split('\n');
}

test('a server and a context that pass through any chain of carriers answer as they did on v1', () => {
  const names = Object.keys(CARRIERS);
  const chain = fc.array(fc.constantFrom(...names), { maxLength: 4 });
  const chains = [
    ...names.flatMap((name) => [
      [[name], []],
      [[], [name]],
    ]),
    ...fc.sample(fc.tuple(chain, chain), {
      seed: Number(process.env.SEED ?? 11),
      numRuns: Number(process.env.RUNS ?? 150),
    }),
  ];
  const labels = chains.map(([ofServer, ofContext]) => `server: ${ofServer} | context: ${ofContext}`);
  const flaws = chains.flatMap(([ofServer, ofContext], index) => {
    const files = { 'package.json': MANIFEST, 'main.js': program(ofServer, ofContext) };
    const { plan, after } = migrate(files);
    writeFiles(join(root, `v1-${index}`), files);
    writeFiles(join(root, `v2-${index}`), after);
    const left = plan.findings.filter(({ status }) => status === 'todo').map(({ message }) => message);
    const again = migrate(after).plan.changes.map(({ path }) => `${path} changes again`);
    return [...left, ...again].map((flaw) => `${labels[index]}: ${flaw}`);
  });
  const [before, after] = ['v1', 'v2'].map((side) => answersOf(chains.map((_, index) => `${side}-${index}`)));
  expect(new Set(before)).toEqual(new Set(['hello,ada,7,false']));
  const wrong = after.flatMap((answer, index) => (answer === before[index] ? [] : `${labels[index]}: ${answer}`));
  expect([...wrong, ...flaws]).toEqual([]);
});

test.each(['variable', 'parameter', 'result', 'property', 'pattern', 'array', 'queue', 'map', 'field', 'promise'])(
  'a %s is in plain view, and needs no bridge',
  (name) => {
    const { plan } = migrate({ 'package.json': MANIFEST, 'main.js': program([name], [name]) });
    expect(plan.changes.map(({ path }) => path)).toEqual(['main.js', 'package.json']);
  },
);

import { expect, test } from 'vitest';
import { edit, fixture, Project } from './project.js';

const [sessions, stateless] = ['http-sessions-v1.mjs', 'http-stateless.mjs'].map(fixture);
const HEADER = ['--header', 'Authorization: Bearer open-sesame'];
const HAS_TOKEN = "req.headers.authorization === 'Bearer open-sesame'";

function lettingIn(server: string, condition: string): string {
  const guard = `(req, res, next) => (${condition} ? next() : res.sendStatus(401))`;
  return edit(server, '.use(express.json())', `.use(express.json(), ${guard})`);
}

function migrated(before: string, after = before): Project {
  return Project.migrated(lettingIn(sessions, before), lettingIn(stateless, after));
}

test.concurrent.for([
  ['no credentials and a made-up session id, in the 2025 era', `${HAS_TOKEN} || req.headers['mcp-session-id']`],
  ['no credentials and no session, in the 2026 era', `${HAS_TOKEN} || req.body?.method !== 'initialize'`],
  ['wrong credentials and a session of its own', HAS_TOKEN, 'req.headers.authorization'],
])('a door that has opened to a caller with %s is caught, also with no --header', async ([caller, before, after]) => {
  const project = migrated(before, after);
  for (const result of [await project.compare(...HEADER), await project.compare()]) {
    expect(result.verdict).toBe('differs');
    expect(result.differences).toContainEqual(
      expect.objectContaining({ check: 'access', field: `a caller with ${caller}`, after: 'served' }),
    );
  }
});

test.concurrent('an open door is the first thing in the report', async () => {
  const { stdout } = await migrated(HAS_TOKEN, 'true').run('verify', '--against', 'HEAD', ...HEADER);
  expect(stdout).toMatch(/^A door has opened: route \/mcp /);
});

test.concurrent.for([HAS_TOKEN, 'true'])('dropping sessions opens no door where the guard is %s', async (guard) => {
  const result = await migrated(guard).compare(...HEADER);
  expect(result).toMatchObject({ differences: [], verdict: 'same' });
  expect(result.checks[0]).toMatchObject({ id: 'access', status: 'passed' });
});

test.concurrent("a handler that gets another caller's key is caught", async () => {
  const keyed = (server: string) =>
    edit(
      edit(server, '  const server =', '  const key = current;\n  const server ='),
      'text }] }));',
      'text }], key }));',
    ).replace(
      'const app = express().use(express.json());',
      "let current;\nconst app = express().use((req, _, next) => next(void (current = req.headers['x-api-key'])));",
    );
  const result = await Project.migrated(keyed(fixture('http-v1.mjs')), keyed(stateless)).compare();
  expect(result.differences).toMatchObject([{ check: 'access', field: 'overlapping callers with different keys' }]);
});

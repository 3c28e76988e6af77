import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { edit, fixture, manifest, Project } from './project.js';

const ON_V1 = { '@modelcontextprotocol/sdk': '^1.32.3', express: '^5.1.0', zod: '^4.2.0' };
const server = fixture('http-v1.mjs');
/** A difference that no rule can foresee: only v1 has this method. */
const telling = edit(
  server,
  "tool('echo', ",
  "tool('echo', String(Object.getPrototypeOf(Object(server))['to' + 'ol']), ",
);

function committed(text: string, more = {}): Project {
  return new Project({ 'package.json': manifest(ON_V1), 'server.mjs': text, ...more }).commit();
}

test.concurrent('--verify writes a migration that is the same', async () => {
  const project = committed(server);
  const { status, stdout } = await project.run('--verify');
  expect([status, stdout]).toEqual([0, expect.stringContaining('(SDK v1 → v2)')]);
  expect(readFileSync(join(project.root, 'server.mjs'), 'utf8')).toContain('registerTool');
  expect(readdirSync(project.temporary)).toEqual([]);
});

test.concurrent.for([
  ['differs', telling, 1, 'tool echo: description'],
  ['cannot be checked', `${server}throw new Error('no database');`, 2, 'no database'],
  ['lists nothing', edit(server, 'server.tool(', 'if (process.env.UNSET) server.tool('), 2, 'nothing was checked'],
] as const)('--verify writes nothing if the server %s', async ([, text, exitCode, cause]) => {
  const project = committed(text);
  const { status, stdout } = await project.run('--verify');
  expect([status, stdout]).toEqual([exitCode, expect.stringContaining(cause)]);
  expect(project.git('status', '--porcelain')).toBe('');
});

test.concurrent('--verify --dry-run changes nothing, and names a changed package that it did not run', async () => {
  const project = committed(server, {
    'package.json': manifest(ON_V1, { workspaces: ['other'] }),
    'other/package.json': manifest(ON_V1, { name: 'other' }),
    'other/server.mjs': server,
  });
  const { status, stdout } = await project.run('--verify', '--dry-run', '--format', 'json');
  expect(JSON.parse(stdout).verification).toMatchObject({
    verdict: 'same',
    notChecked: [expect.stringMatching(/^other: changed/)],
  });
  expect([status, project.git('status', '--porcelain', '--ignored')]).toEqual([0, '!! node_modules\n']);
});

test.concurrent('--stateless --verify checks the 2026 era through the route that it converted', async () => {
  const { status, stdout } = await committed(server).run('--stateless', '--verify');
  expect([status, stdout]).toEqual([0, expect.stringContaining('its own route /mcp, in both eras')]);
});

test.concurrent('--stateless --verify does not demand it of a server that must keep its sessions', async () => {
  const project = committed(
    edit(server, '({ text }) => ({', 'async ({ text }) => ({ pong: await server.server.ping(),'),
  );
  const { status, stdout } = await project.run('--stateless', '--verify', '--format', 'json');
  expect([status, JSON.parse(stdout).verification.checks.at(-1)]).toEqual([
    1,
    { id: 'route', status: 'passed', summary: expect.stringContaining('in the 2025 era') },
  ]);
});

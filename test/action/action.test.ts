import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { createRepository, git, manifest, migrated, NOTES, readFiles, runCli } from '../front-ends/projects.js';
import { runAction } from './runner.js';

/** The part of GitHub's API that the action uses, on loopback. */
async function startGithub({ readOnly = false, comments = [] } = {}) {
  const requests: string[] = [];
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    const route = `${request.method} ${pathname.replace('/repos/owner/notes/issues', '')}`;
    const { body } = JSON.parse((await text(request)) || '{}');
    const answer = (status: number, value = {}) => response.writeHead(status).end(JSON.stringify(value));
    requests.push(route);
    if (request.headers.authorization !== 'Bearer the-token') return answer(401);
    if (route === 'GET /7/comments') {
      const [page, size] = [Number(searchParams.get('page')), Number(searchParams.get('per_page'))];
      return answer(200, comments.slice((page - 1) * size, page * size));
    }
    if (readOnly || route === 'GET /user') return answer(403);
    if (route === 'POST /7/comments') comments.push({ id: comments.length, body, user: { type: 'Bot' } });
    else comments[Number(route.replace('PATCH /comments/', ''))].body = body;
    return answer(200);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, requests, comments };
}

test('by default: a summary, annotations and the patch, with no API call and none of the project run', async () => {
  const github = await startGithub();
  const scripts = { prepare: 'touch ran', build: 'touch ran' };
  const project = { ...NOTES, 'package.json': manifest(undefined, { scripts }) };
  const below = (files) => Object.fromEntries(Object.entries(files).map(([path, it]) => [`app/${path}`, it]));
  const root = createRepository(below(project));
  const { failed, log, summary, artifacts } = await runAction(root, { 'working-directory': 'app' }, github.url);
  expect([failed, github.requests, readFiles(root)]).toEqual([false, [], below(project)]);
  expect(log).toMatch(/^::warning file=app\/src\/server\.ts,line=1,/m);
  expect(summary).toContain('Would migrate 5 files');
  git(root, ['apply'], artifacts['mcp-migrate']);
  expect(readFiles(root)).toEqual(below(migrated(project)));
});

test('one comment is updated in place, past a page of others and a quote of it, and the check follows', async () => {
  const user = { type: 'User', login: 'reviewer' };
  const others = Array.from({ length: 120 }, (_, id) => ({
    id,
    user,
    body: id ? 'Hi' : '<!-- mcp-migrate mcp-migrate -->',
  }));
  const github = await startGithub({ comments: structuredClone(others) });
  const root = createRepository();
  const inputs = { comment: 'true', check: 'true' };
  expect((await runAction(root, inputs, github.url)).failed).toBe(true);
  expect(github.comments.at(-1).body).toContain('Would migrate');
  runCli(root);
  expect(await runAction(root, inputs, github.url)).toMatchObject({ failed: false, artifacts: {} });
  expect(github.comments).toEqual([
    ...others,
    expect.objectContaining({ body: expect.stringContaining('Nothing to migrate') }),
  ]);
});

test("a fork's read-only token costs only the comment", async () => {
  const github = await startGithub({ readOnly: true });
  const { failed, log, summary } = await runAction(createRepository(), { comment: 'true' }, github.url);
  expect([failed, github.comments]).toEqual([false, []]);
  expect(log).toMatch(/^::warning::No comment: GitHub answered 403/m);
  expect(summary).toContain('Would migrate');
});

test('an input is never shell code', async () => {
  const root = createRepository();
  const { failed, log } = await runAction(root, { paths: '$(touch ran)"; touch ran; "' }, (await startGithub()).url);
  expect([failed, readFiles(root)]).toEqual([true, NOTES]);
  expect(log).toMatch(/^::error .*::\$\(touch ran\).* does not exist$/m);
});

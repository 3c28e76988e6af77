import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { edit, fixture, Project, REPO } from '../verify/project.js';
import { runAction } from './runner.js';

const guarded = (server: string) =>
  edit(
    server,
    'express.json()',
    "express.json(), (req, res, next) => (req.get('x-key') === process.env.KEY ? next() : res.sendStatus(401))",
  );
const [v1, v2] = ['http-v1.mjs', 'http-v2.mjs'].map(fixture).map(guarded);
const INPUTS = { verify: 'true', header: 'X-Key: open-sesame', 'env-file': 'test.env', test: 'node --version' };

/** A checkout of the head alone, as a workflow gets it by default. */
async function checkPullRequest(head: string, inputs = {}) {
  const project = Project.migrated(v1, head, { 'test.env': 'KEY=open-sesame' });
  const base = project.git('rev-parse', 'HEAD').trim();
  const checkout = join(project.home, 'checkout');
  project.commit().git('clone', '-q', '--depth=1', `file://${project.root}`, checkout);
  symlinkSync(join(REPO, 'node_modules'), join(checkout, 'node_modules'));
  return runAction(checkout, { ...INPUTS, ...inputs }, '', base);
}

test.concurrent("a migration's own pull request is compared with its base", async () => {
  const [right, wrong] = await Promise.all([
    checkPullRequest(v2),
    checkPullRequest(edit(v2, 'z.string()', 'z.string().trim()')),
  ]);
  expect(right).toMatchObject({
    failed: false,
    summary: expect.stringMatching(/pass on both sides[\s\S]*SDK v1 → v2/),
  });
  expect(wrong).toMatchObject({ failed: true, summary: expect.stringContaining('as the handler receives it') });
});

test.concurrent('what a crashing server prints is in the log and not in the summary', async () => {
  const { failed, log, summary } = await checkPullRequest(`throw new Error('no database');\n${v2}`);
  expect([failed, log.includes('no database'), summary.includes('no database')]).toEqual([true, true, false]);
});

test.concurrent.for([
  [{ against: 'nowhere' }, 'nowhere is not in the checkout'],
  [{ verify: 'false' }, 'needs verify: true'],
] as const)('%j fails with its cause', async ([inputs, cause]) => {
  expect(await checkPullRequest(v2, inputs)).toMatchObject({ failed: true, log: expect.stringContaining(cause) });
});

import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { createRepository, REPOSITORY } from '../front-ends/projects.js';

const action = readFileSync(join(REPOSITORY, 'action.yml'), 'utf8');

function lint(workflow: string) {
  const cwd = createRepository({ 'action.yml': action, '.github/workflows/lint.yml': workflow });
  const { status, stdout, error } = spawnSync('actionlint', [], { cwd, encoding: 'utf8' });
  return error?.message ?? (status === 0 ? 'clean' : stdout);
}

test("the docs' workflow is valid, and uses only inputs that the action has", () => {
  const [, workflow] = /```yaml\n(.*?)```/s.exec(readFileSync(join(REPOSITORY, 'docs/pull-requests.md'), 'utf8'));
  const local = workflow.replace(/uses: \S+\/mcp-migrate@\S+/, 'uses: ./');
  expect(lint(local)).toBe('clean');
  expect(lint(local.replace('comment:', 'commnet:'))).toContain('"commnet" is not defined');
});

// actionlint reads only an action's metadata, so the steps are given to it as a workflow.
test("the action's steps are valid", () => {
  const { inputs, runs } = parse(action);
  const typed = Object.fromEntries(Object.keys(inputs).map((name) => [name, { type: 'string' }]));
  const jobs = { action: { 'runs-on': 'ubuntu-latest', steps: runs.steps } };
  expect(lint(stringify({ on: { workflow_call: { inputs: typed } }, jobs }))).toBe('clean');
});

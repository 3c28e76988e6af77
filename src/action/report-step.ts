import { appendFileSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadWorkspace, planMigration } from '../planner/engine.js';
import { render } from '../report/formats.js';
import { COMMENT_LIMIT, renderMarkdown, SUMMARY_LIMIT } from '../report/markdown.js';
import { exitCodeOf, findingsWith, isComplete, type RunResult } from '../report/run-result.js';
import { choiceInput, flagInput, listInput } from './inputs.js';
import { verifyFlags, verifyHead } from './verify-head.js';

/** Plans once, and from that plan writes the summary, the annotations, the patch and the comment's text. */
export async function reportStep(): Promise<void> {
  const { GITHUB_STEP_SUMMARY, GITHUB_OUTPUT, RUNNER_TEMP } = process.env;
  const [check, verify, stateless] = [flagInput('check'), verifyFlags(), flagInput('stateless')];
  const workspace = loadWorkspace({ paths: listInput('paths'), ignore: listInput('ignore') });
  const plan = planMigration(workspace, {
    only: listInput('only', /[\s,]/),
    skip: listInput('skip', /[\s,]/),
    zod: choiceInput('zod', ['keep', 'upgrade']),
    partial: flagInput('partial'),
    stateless,
    typecheck: choiceInput('typecheck', ['true', 'false']) !== 'false',
  });
  const run: RunResult = { plan, mode: 'check', cwd: realpathSync('.'), installs: [] };
  if (verify) run.verification = await verifyHead(plan, { ...verify, stateless });

  const folder = mkdtempSync(join(RUNNER_TEMP ?? tmpdir(), 'mcp-migrate-'));
  const [patch, comment] = [join(folder, 'mcp-migrate.patch'), join(folder, 'comment.md')];
  writeFileSync(patch, await render(run, 'diff'));
  writeFileSync(comment, renderMarkdown(run, COMMENT_LIMIT));
  process.stdout.write(await render(run, 'github'));
  if (GITHUB_STEP_SUMMARY) appendFileSync(GITHUB_STEP_SUMMARY, renderMarkdown(run, SUMMARY_LIMIT));
  const outputs = {
    changed: plan.changes.length > 0,
    left: findingsWith(plan, 'todo').length,
    patch,
    comment,
    pending: plan.changes.length > 0 || !isComplete(plan) || Boolean(run.verification?.exitCode),
    failed: Boolean(check ? exitCodeOf(run) : run.verification?.exitCode),
  };
  const lines = Object.entries(outputs).map(([name, value]) => `${name}=${value}\n`);
  if (GITHUB_OUTPUT) appendFileSync(GITHUB_OUTPUT, lines.join(''));
}

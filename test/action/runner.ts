import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { createFolder, ENV, REPOSITORY } from '../front-ends/projects.js';

const action = parse(readFileSync(join(REPOSITORY, 'action.yml'), 'utf8'));

/** Runs the steps of action.yml as GitHub's runner would, for the expressions that the file uses. */
export async function runAction(workspace: string, given: Record<string, string>, apiUrl: string, base?: string) {
  const event = JSON.stringify({ pull_request: { number: 7, base: base && { sha: base } } });
  const temp = createFolder({ 'event.json': event, 'summary.md': '' });
  const context = { github: { token: 'the-token' }, inputs: {}, steps: {} };
  const lookUp = (path: string) => path.split('.').reduce((value, key) => value[key], context);
  const expand = (text: string) => text.replace(/\$\{\{ (\S+) \}\}/g, (_, path) => lookUp(path));
  for (const [name, input] of Object.entries(action.inputs))
    context.inputs[name] = given[name] ?? expand(input.default);
  const run = { failed: false, log: '', artifacts: {} };

  for (const [index, step] of action.runs.steps.entries()) {
    const [path, wanted] = step.if?.split(' == ') ?? [];
    if (run.failed || (path && `'${lookUp(path)}'` !== wanted)) continue;
    if (step.uses) {
      run.artifacts[expand(step.with.name)] = readFileSync(expand(step.with.path), 'utf8');
      continue;
    }
    const env = {
      ...ENV,
      GITHUB_ACTION_PATH: REPOSITORY,
      GITHUB_API_URL: apiUrl,
      GITHUB_EVENT_PATH: join(temp, 'event.json'),
      GITHUB_OUTPUT: join(createFolder({ output: '' }), 'output'),
      GITHUB_REPOSITORY: 'owner/notes',
      GITHUB_STEP_SUMMARY: join(temp, 'summary.md'),
      RUNNER_TEMP: temp,
      ...Object.fromEntries(Object.entries(step.env ?? {}).map(([name, value]) => [name, expand(value)])),
    };
    const cwd = join(workspace, expand(step['working-directory'] ?? '.'));
    await new Promise<void>((resolve) => {
      execFile('bash', ['-e', '-o', 'pipefail', '-c', expand(step.run)], { cwd, env }, (error, stdout, stderr) => {
        run.log += stdout + stderr;
        run.failed = error !== null;
        resolve();
      });
    });
    const outputs = [...readFileSync(env.GITHUB_OUTPUT, 'utf8').matchAll(/^(\w+)=(.*)$/gm)].map((it) => it.slice(1));
    context.steps[step.id ?? index] = { outputs: Object.fromEntries(outputs) };
  }
  return { ...run, summary: readFileSync(join(temp, 'summary.md'), 'utf8') };
}

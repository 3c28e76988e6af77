// Runs the rules on files that belong to no project, such as the code blocks of its docs.
import type { PlanOptions } from '../plan/plan.js';
import type { MigratedExample, Rule } from '../rule/rule.js';
import { Workspace } from '../workspace/workspace.js';
import { Holds } from './holds.js';
import { checkSources } from './source-pass.js';
import { survey } from './survey.js';
import { visitsOf } from './visits.js';

export function migrateExamples(rules: Rule[], root: string, files: Map<string, string>): Map<string, MigratedExample> {
  // Nothing can lie below a file, so no read reaches the project.
  const workspace = new Workspace(`${root}/package.json`, new Set(), () => true);
  for (const [path, text] of files) workspace.override(path, text);
  const options: PlanOptions = { zod: 'keep' };
  const examples = survey(workspace, options);
  const revisions = checkSources(examples, visitsOf(examples, rules), rules, new Holds(examples, options), options);
  return new Map(
    [...revisions].map(([path, { text, needs, notes }]) => [
      path,
      { text, needs, obstacle: notes.find(({ status }) => status === 'todo')?.message },
    ]),
  );
}

// Makes docs/rules.md from the rules and the fixture of each that is named `basic`.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { diffLines } from 'diff';
import type { Rule } from '../src/rule/rule.js';
import { rules } from '../transforms/index.js';
import { type Fixture, fixturesOf } from './fixtures.js';

const TRANSFORMS = join(import.meta.dirname, '../transforms');
const TOPICS: Record<string, string> = {
  imports: 'Imports',
  registration: 'Registration',
  handlers: 'Handlers',
  clients: 'Clients',
  errors: 'Errors',
  types: 'Types',
  repairs: 'Repairs',
  bridges: 'Bridges',
  tests: 'Tests',
  zod: 'zod',
  project: 'The project',
  serving: 'Serving',
};

function diffOf(before: string, after: string): string {
  const lines = diffLines(before, after).flatMap(({ value, added, removed }) =>
    value
      .replace(/\n$/, '')
      .split('\n')
      .map((line) => `${added ? '+' : removed ? '-' : ' '}${line}`.trimEnd()),
  );
  return `\`\`\`diff\n${lines.join('\n')}\n\`\`\``;
}

function example({ files, outputOf, reportPath }: Fixture): string[] {
  const report = existsSync(reportPath) ? readFileSync(reportPath, 'utf8') : '';
  const shown = Object.entries(files).flatMap(([path, before]) => {
    const output = outputOf(path);
    const isChanged = output !== undefined && existsSync(output);
    return isChanged || (output && report.includes(path))
      ? { path, diff: diffOf(before, isChanged ? readFileSync(output, 'utf8') : before) }
      : [];
  });
  const diffs = shown.flatMap(({ path, diff }) => (shown.length > 1 ? [`\`${path}\``, diff] : diff));
  return report ? [...diffs, `\`\`\`text\n${report}\`\`\``] : diffs;
}

function section({ id, summary, details }: Rule): string[] {
  const basic = fixturesOf(id).find(({ name }) => name.startsWith('basic'));
  return [`### ${id}`, `${summary}. ${details.replace(/\s*\n\s*/g, ' ')}`, ...(basic ? example(basic) : [])];
}

export function ruleDocs(): string {
  const topics = Object.entries(TOPICS).map(([folder, title]) => {
    const files = readdirSync(join(TRANSFORMS, folder));
    return { title, own: rules.filter(({ id }) => files.includes(`${id}.ts`)) };
  });
  const index = topics.map(({ title, own }) => `| ${title} | ${own.map(({ id }) => `[${id}](#${id})`).join(', ')} |`);
  const blocks = [
    '# Rules',
    '`--only` and `--skip` take these ids. Each example is a fixture of the rule, and shows the work of all rules on it.\n`npm run docs` generates this page.',
    ['| Topic | Rules |', '| --- | --- |', ...index].join('\n'),
    ...topics.flatMap(({ title, own }) => [`## ${title}`, ...own.flatMap(section)]),
  ];
  return `${blocks.join('\n\n')}\n`;
}

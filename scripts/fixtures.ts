// A fixture is `<rule>/<case>.input.<ext>` with `<case>.output.<ext>`, or the folders `<case>.input` and `<case>.output`.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { PlanOptions } from '../src/plan/plan.js';

export interface Fixture {
  rule: string;
  name: string;
  /** The project before the run, by path. */
  files: Record<string, string>;
  /** From `<case>.options.json`. `dependencies` are added to the manifest that a fixture gets if it has none. */
  options: PlanOptions & { dependencies?: Record<string, string>; installed?: boolean };
  /** Where the expected text of a changed file is kept. Undefined for a manifest that is not the fixture's own. */
  outputOf(path: string): string | undefined;
  /** Where the places that are left to do, and the notices, are kept. */
  reportPath: string;
}

export const FIXTURES = join(import.meta.dirname, '../__testfixtures__');

function filesIn(folder: string): Record<string, string> {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(
    paths.map((path) => [path.slice(folder.length + 1).replaceAll('\\', '/'), readFileSync(path, 'utf8')]),
  );
}

function readFixture(rule: string, entry: string): Fixture {
  const [name = '', extension = ''] = entry.split('.input');
  const stem = join(FIXTURES, rule, name);
  const options: Fixture['options'] = existsSync(`${stem}.options.json`)
    ? JSON.parse(readFileSync(`${stem}.options.json`, 'utf8'))
    : {};
  const own = extension
    ? { [`src/${name}${extension}`]: readFileSync(`${stem}.input${extension}`, 'utf8') }
    : filesIn(`${stem}.input`);
  const dependencies = { '@modelcontextprotocol/sdk': '^1.32.3', zod: '^4.2.0', ...options.dependencies };
  const manifest = { name: 'fixture', private: true, type: 'module', main: Object.keys(own)[0], dependencies };
  const outputOf = (path: string): string | undefined => {
    if (path === 'package.json' && !own[path]) return undefined;
    return extension && own[path] ? `${stem}.output${extension}` : join(`${stem}.output`, path);
  };
  return {
    rule,
    name,
    files: { 'package.json': JSON.stringify(manifest, null, 2), ...own },
    options,
    outputOf,
    reportPath: `${stem}.report.txt`,
  };
}

export function fixturesOf(rule: string): Fixture[] {
  const folder = join(FIXTURES, rule);
  const entries = existsSync(folder) ? readdirSync(folder).filter((entry) => /\.input(\.|$)/.test(entry)) : [];
  return entries.sort().map((entry) => readFixture(rule, entry));
}

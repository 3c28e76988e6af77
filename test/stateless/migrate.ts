import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { PlanOptions } from '../../src/core/plan.js';
import { planMigration } from '../../src/planner/plan-migration.js';
import { loadWorkspace } from '../../src/workspace/workspace.js';

const MANIFEST = JSON.stringify({
  type: 'module',
  dependencies: {
    '@modelcontextprotocol/sdk': '^1.25.0',
    cors: '*',
    express: '*',
    fastify: '*',
    hono: '*',
    zod: '^4.2.0',
  },
});
const folders: string[] = [];

export function removeProjects() {
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true });
}

/** Migrates a project of these files, which can then be run with this repository's packages. */
export function migrate(files: Record<string, string>, options: PlanOptions = {}, paths?: string[]) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'mcp-migrate-serving-')));
  folders.push(root);
  const write = (path: string, text: string) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  for (const [path, text] of Object.entries({ 'package.json': MANIFEST, ...files })) write(path, text);
  const plan = planMigration(loadWorkspace({ cwd: root, paths }), options);
  for (const { path, after } of plan.changes) write(path, after);
  symlinkSync(resolve(import.meta.dirname, '../../node_modules'), join(root, 'node_modules'), 'junction');
  const after = { ...files, ...Object.fromEntries(plan.changes.map((change) => [change.path, change.after])) };
  return { root, plan, after, todo: plan.findings.filter(({ status }) => status === 'todo') };
}

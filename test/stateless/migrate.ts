import { mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { loadWorkspace, planMigration, writeFiles } from '../rules/migrate.js';

const dependencies = { '@modelcontextprotocol/sdk': '^1.25.0', cors: '*', express: '*', hono: '*', zod: '^4.2.0' };
const folders: string[] = [];

export function removeProjects() {
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true });
}

/** Migrates a project of these files, which can then be run with this repository's packages. */
export function migrate(files: Record<string, string>, options = {}, paths?: string[]) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'mcp-migrate-serving-')));
  folders.push(root);
  writeFiles(root, { 'package.json': JSON.stringify({ type: 'module', dependencies }), ...files });
  const plan = planMigration(loadWorkspace({ cwd: root, paths }), { typecheck: false, ...options });
  const after = { ...files, ...Object.fromEntries(plan.changes.map((change) => [change.path, change.after])) };
  writeFiles(root, after);
  symlinkSync(resolve('node_modules'), join(root, 'node_modules'), 'junction');
  return { root, plan, after, todo: plan.findings.filter(({ status }) => status === 'todo') };
}

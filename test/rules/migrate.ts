import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import ts from 'typescript';

// The built engine, because it runs on a cut-down compiler that the sources alone do not show.
export const { loadWorkspace, planMigration, rules } = createRequire(import.meta.url)('../../dist/engine.cjs');

export function writeFiles(root, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
}

/** Links what the manifest declares to this repository's packages, as an install would. v2 comes only if it is declared. */
export function install(root) {
  const { dependencies, devDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8').trimStart());
  for (const [name, range] of Object.entries({
    '@types/node': '',
    '@types/express': '',
    ...dependencies,
    ...devDependencies,
  })) {
    const [from, to] = [
      resolve('node_modules', name === 'zod' && /^\D?3/.test(range) ? 'zod3' : name),
      join(root, 'node_modules', name),
    ];
    mkdirSync(dirname(to), { recursive: true });
    if (existsSync(from) && !existsSync(to)) symlinkSync(from, to, 'junction');
  }
}

/** The plan for a project, and its files afterwards. The type check takes time, so a test has to ask for it. */
export function migrate(files, { paths, installed = true, ...options } = {}) {
  const cwd = mkdtempSync(join(tmpdir(), 'mcp-migrate-'));
  try {
    writeFiles(cwd, files);
    if (options.typecheck && installed) install(cwd);
    const plan = planMigration(loadWorkspace({ cwd, paths }), { typecheck: false, ...options });
    const after = { ...files, ...Object.fromEntries(plan.changes.map((it) => [it.path, it.after])) };
    for (const { path, deleted } of plan.changes) if (deleted) delete after[path];
    return { plan, after };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

export function commentsOf(text) {
  const comments = new Map();
  const tree = ts.createSourceFile('file.tsx', text, ts.ScriptTarget.Latest, true, ts.ScriptKind.TS);
  const visit = (node) => {
    const around = [ts.getLeadingCommentRanges(text, node.pos), ts.getTrailingCommentRanges(text, node.end)];
    for (const { pos, end } of around.flatMap((ranges) => ranges ?? []))
      comments.set(pos, text.slice(pos, end).replace(/\s+/g, ' '));
    if (!ts.isJSDoc(node)) node.getChildren().forEach(visit);
  };
  visit(tree);
  return [...comments.values()];
}

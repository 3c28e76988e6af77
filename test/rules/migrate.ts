import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import ts from 'typescript';

// The built engine, because it runs on a cut-down compiler that the sources alone do not show.
export const { loadWorkspace, planMigration, rules } = createRequire(import.meta.url)('../../dist/engine.cjs');

export function writeFiles(root, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
}

/** The plan for a project, and its files afterwards. */
export function migrate(files, options = {}) {
  const cwd = mkdtempSync(join(tmpdir(), 'mcp-migrate-'));
  try {
    writeFiles(cwd, files);
    const plan = planMigration(loadWorkspace({ cwd }), options);
    return { plan, after: { ...files, ...Object.fromEntries(plan.changes.map((it) => [it.path, it.after])) } };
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

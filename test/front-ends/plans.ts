import type { FileChange, Finding, Plan, TextEdit } from '../../src/plan/plan.js';
import type { Outcome } from '../../src/report/run-result.js';

export function editedFile(path: string, before: string, edits: TextEdit[]): FileChange {
  const after = edits.reduceRight((text, edit) => text.slice(0, edit.start) + edit.text + text.slice(edit.end), before);
  return { path, kind: 'source', before, after, edits, needs: [] };
}

export function replacedFile(path: string, before: string, after: string) {
  return editedFile(path, before, [{ start: 0, end: before.length, text: after }]);
}

export function newFile(path: string, after: string): FileChange {
  return { path, kind: 'source', after, edits: [], needs: [] };
}

export function finding(fields: Partial<Finding> = {}): Finding {
  const range = { start: { line: 3, column: 5 }, end: { line: 3, column: 9 } };
  const positionAfter = { line: 7, column: 2 };
  return { rule: 'demo', status: 'todo', path: 'a.ts', range, positionAfter, message: 'A cause', ...fields };
}

export function planOf(fields: Partial<Plan>): Plan {
  return { root: '/project', changes: [], findings: [], packages: [], statelessApplies: false, ...fields };
}

export function outcomeOf(plan: Partial<Plan>, fields: Partial<Outcome> = {}): Outcome {
  return { plan: planOf(plan), mode: 'dry-run', cwd: plan.root ?? '/project', installs: [], ...fields };
}

// Each way of holding a server, with each way of serving it.
import { join } from 'node:path';
import ts from 'typescript';
import { afterAll, expect, test } from 'vitest';
import { LAYOUTS } from './layouts.js';
import { migrate, removeProjects } from './migrate.js';
import { once, perRequest, sessions, stdio, withImports } from './snippets.js';
import { overHttp, start, stopAll } from './wire.js';

const SHARED = {
  requests: perRequest,
  sessions: (server: string) => sessions({ server }),
  'one transport': (server: string) => once(server, 'undefined'),
};
const runs = Object.entries(LAYOUTS).flatMap(([layout, filesWith]) =>
  [false, true].flatMap((stateless) =>
    Object.entries(stateless ? { ...SHARED, 'one session': once, stdio } : SHARED).map(([serving, serve]) => ({
      name: `${layout}, ${serving}${stateless ? ', --stateless' : ''}`,
      stateless,
      ...migrate(withImports(filesWith(serve)), { stateless }),
    })),
  ),
);

afterAll(async () => {
  await stopAll();
  removeProjects();
});

test.each(runs)('$name: is converted, by edits to the files as they were', ({ plan, todo, stateless }) => {
  expect(todo).toEqual([]);
  expect(plan.findings.map(({ rule }) => rule)).toContain(stateless ? 'stateless' : 'shared-server');
  for (const { before = '', after, edits } of plan.changes) {
    expect(
      edits.reduceRight((text, edit) => text.slice(0, edit.start) + edit.text + text.slice(edit.end), before),
    ).toBe(after);
    if (stateless) expect(after).not.toContain('ServerTransport');
  }
});

test('all of them compile', () => {
  const paths = runs.flatMap(({ root, after }) =>
    Object.keys(after).flatMap((path) => (path.endsWith('.ts') ? join(root, path) : [])),
  );
  const options = {
    strict: true,
    noUnusedLocals: true,
    skipLibCheck: true,
    module: ts.ModuleKind.NodeNext,
    types: ['node'],
  };
  const program = ts.createProgram(paths, options);
  const errors = paths.flatMap((path) => program.getSemanticDiagnostics(program.getSourceFile(path)));
  expect(
    errors.map(({ file, messageText }) => `${ts.flattenDiagnosticMessageText(messageText, ' ')}\n${file?.text}`),
  ).toEqual([]);
});

test.each(runs.filter(({ name }) => name.endsWith(', sessions')))(
  '$name: two clients are served',
  async ({ root, after }) => {
    const { url } = await start(join(root, 'index.ts' in after ? 'index.ts' : 'index.cjs'));
    const calls = await Promise.all([overHttp(url, '2025'), overHttp(url, '2025')]);
    expect(await Promise.all(calls.map((call, index) => call('echo', `${index}`)))).toEqual(['0', '1']);
    await stopAll();
  },
);

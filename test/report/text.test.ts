import { expect, test } from 'vitest';
import { exitCodeOf } from '../../src/report/run-result.js';
import { diffForTerminal, renderText } from '../../src/report/text.js';
import { finding, outcomeOf, replacedFile } from '../front-ends/plans.js';

const changes = [replacedFile('src/a.ts', 'old\n', 'new\n')];

test('the summary groups by cause, gives places as they are after the write, and ends with the next step', () => {
  const plan = {
    changes,
    statelessApplies: true,
    packages: [
      { folder: '.', needsInstall: true, zod: { action: 'adapt' as const, reason: 'stays on 3' } },
      { folder: 'socket', name: 'ws', needsInstall: false, heldBack: 'it uses WebSocket' },
    ],
    findings: [
      finding({ path: 'src/a.ts', advice: 'Write this' }),
      finding({ path: 'src/n.ts', status: 'notice', message: 'Good to know' }),
      finding({ path: 'src/b.ts', advice: 'Write this' }),
      finding({ status: 'fixed', message: 'Done for you' }),
    ],
  };
  const run = outcomeOf(plan, { mode: 'write', installs: [{ folder: '/project', manager: 'pnpm' }] });
  expect(renderText(run)).toBe(`Migrated 1 file to MCP SDK v2. 2 places left to do by hand.
zod (.): stays on 3
ws (socket) stays on v1: it uses WebSocket

Left to do
  A cause [demo]
    src/a.ts:7:2
    src/b.ts:7:2
    Write this

Notices
  Good to know [demo]
    src/n.ts:7:2

Optional: --stateless also moves the serving code to the 2026-07-28 protocol.
Next: run \`pnpm install\`, fix the places above, then run mcp-migrate again
`);
});

test('without a write, places are in the file as it is, relative to the working directory', () => {
  const findings = [finding({ advice: 'First' }), finding({ path: 'src/b.ts', advice: 'Second' })];
  const text = renderText(outcomeOf({ findings }, { cwd: '/project/src' }));
  expect(text).toContain('    ../a.ts:3:5\n      First\n    b.ts:3:5\n      Second\n');
});

test('todos and held-back packages fail the run, and notices do not', () => {
  expect(exitCodeOf(outcomeOf({ changes, findings: [finding({ status: 'notice' })] }))).toBe(0);
  expect(exitCodeOf(outcomeOf({ findings: [finding()] }))).toBe(1);
  expect(exitCodeOf(outcomeOf({ packages: [{ folder: '.', needsInstall: false, heldBack: 'why' }] }))).toBe(1);
  expect(exitCodeOf(outcomeOf({ changes }, { mode: 'check' }))).toBe(1);
});

test('names and source text cannot act on the terminal or the shell', () => {
  const findings = [finding({ path: 'a\n\x1b[2J.ts', message: '\x1b]0;title\x07', advice: '\x9b1m' })];
  const installs = [{ folder: "/project/it's $(here)", manager: 'npm' }];
  const text = renderText(outcomeOf({ findings }, { mode: 'write', installs }));
  expect(text).toContain('a\\n\\u001b[2J.ts:7:2');
  expect(text).toContain("(cd 'it'\\''s $(here)' && npm install)");
  expect((text + diffForTerminal('+\x1b[2J\r\n', false)).replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
});

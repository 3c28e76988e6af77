// Migrates and verifies a copy of each example, then calls it with one POST and no handshake.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { onExit } from 'signal-exit';
import { post } from '../src/runtime/wire.js';

const REPOSITORY = fileURLToPath(new URL('..', import.meta.url));
const BIN = join(REPOSITORY, 'bin/mcp-migrate.js');

const EXAMPLES = [
  { name: 'add', args: { a: 3, b: 4 }, question: '3 + 4 =', answer: '7' },
  { name: 'echo', args: { message: 'hello', times: 2 }, question: 'hello, twice =', answer: 'hello hello' },
];

const folder = mkdtempSync(join(tmpdir(), 'mcp-migrate-demo-'));
onExit(() => rmSync(folder, { recursive: true, force: true }));

function migrate(cwd: string): void {
  console.log('$ mcp-migrate --dry-run\n');
  spawnSync(process.execPath, [BIN, '--dry-run'], { cwd, stdio: ['ignore', 'inherit', 'ignore'] });
  console.log('\n$ mcp-migrate --verify --install\n');
  const env = { ...process.env, TMPDIR: folder, npm_config_loglevel: 'error', npm_config_fund: 'false' };
  const { status } = spawnSync(process.execPath, [BIN, '--verify', '--install'], { cwd, env, stdio: 'inherit' });
  assert.equal(status, 0, 'The migration did not finish');
}

async function callServed(cwd: string, { name, args, question, answer }: (typeof EXAMPLES)[number]): Promise<void> {
  console.log('\n$ mcp-migrate serve src/index.ts\n');
  const server = spawn(process.execPath, [BIN, 'serve', 'src/index.ts'], { cwd, stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(server, 'close');
  try {
    const { value: line = '' } = await createInterface({ input: server.stdout })[Symbol.asyncIterator]().next();
    const url = /http:\S+/.exec(line)?.[0];
    assert.ok(url, 'The server did not start');
    const call = { method: 'tools/call', params: { name, arguments: args } };
    const { status, hasSession, reply, text } = await post({ url }, call, '2025', AbortSignal.timeout(30_000));
    console.log(`\nPOST ${url} ${JSON.stringify(call)}\n${status} ${text}`);
    const [block] = (reply?.result?.content ?? []) as { text: string }[];
    assert.deepEqual([block?.text, hasSession], [answer, false]);
    console.log(`\n${question} ${block?.text}, with no initialize and no session`);
  } finally {
    server.kill('SIGINT');
    await ended;
  }
}

for (const example of EXAMPLES) {
  const copy = join(folder, example.name);
  console.log(`\n── A copy of examples/${example.name} ──\n`);
  cpSync(join(REPOSITORY, 'examples', example.name), copy, { recursive: true });
  migrate(copy);
  await callServed(copy, example);
}

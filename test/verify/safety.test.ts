import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { edit, fixture, manifest, ON_V1, Project, statuses } from './project.js';

const [before, after] = [fixture('shop-v1.mjs'), fixture('shop-v2.mjs')];
const SLOW = { timeout: 60_000, interval: 100 };

/** Starts a detached child that listens, and writes its port to the file named in NOTE. */
const FORK = `
  import { spawn } from 'node:child_process';
  const listen = "const s = net.createServer().listen(0, '127.0.0.1', () => fs.writeFileSync(process.env.NOTE, String(s.address().port)))";
  spawn(process.execPath, ['-e', listen], { detached: true, stdio: 'ignore' });`;

function isOpen(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(port, '127.0.0.1', () => resolve(!!socket.destroy())).on('error', () => resolve(false));
  });
}

async function startForking(rest: string, ...args: string[]) {
  const project = new Project({ 'package.json': manifest(ON_V1), 'server.mjs': FORK + rest });
  const note = join(project.home, 'port');
  const run = project.start(['verify', ...args], { NOTE: note });
  await vi.waitFor(() => expect(readFileSync(note, 'utf8')).toMatch(/\d/), SLOW);
  const port = Number(readFileSync(note, 'utf8'));
  const expectNothingLeft = async () => {
    await vi.waitFor(async () => expect(await isOpen(port)).toBe(false), SLOW);
    expect(readdirSync(project.temporary)).toEqual([]);
  };
  return { ...run, expectNothingLeft };
}

test.concurrent('a server that hangs and forks is stopped at the time limit, with its children', async () => {
  const { ended, expectNothingLeft } = await startForking('for (;;);', '--timeout', '10');
  expect(await ended).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('time limit of 10 s while starting'),
  });
  await expectNothingLeft();
});

test.concurrent.for(['SIGINT', 'SIGTERM'] as const)('%s leaves no process, port or folder', async (signal) => {
  const { child, ended, expectNothingLeft } = await startForking('setInterval(() => {}, 1000);');
  child.kill(signal);
  await ended;
  expect(child.signalCode).toBe(signal);
  await expectNothingLeft();
});

test.concurrent('a server that floods its output is stopped, and the report stays short', async () => {
  const flood =
    "const line = 'x'.repeat(999); (function flood() { process.stderr.write((line + '\\n').repeat(500), flood); })();";
  const { status, stdout } = await Project.migrated(flood, after).run('verify', '--against', 'HEAD');
  expect([status, stdout.length < 20_000]).toEqual([2, true]);
  expect(stdout).toContain('was stopped after 64 MB of output');
});

test.concurrent('a crash is exit 1 on the migrated side and exit 2 on the original, and no check is passed', async () => {
  const crash = "throw new Error('no database');";
  const migrated = await Project.migrated(before, crash).compare();
  expect(migrated).toMatchObject({
    exitCode: 1,
    problem: { cause: expect.stringContaining('The migrated server.mjs') },
  });
  const original = await Project.migrated(crash, after).compare();
  expect(original).toMatchObject({ exitCode: 2, verdict: 'not-checked' });
  expect(original.problem.stderr).toContain('no database');
  for (const result of [migrated, original]) expect(Object.values(statuses(result))).not.toContain('passed');
});

test.concurrent('an entry with no server is exit 2', async () => {
  const result = await new Project({ 'package.json': manifest(ON_V1), 'server.mjs': 'export const a = 1;' }).verify();
  expect(result).toMatchObject({ exitCode: 2, problem: { cause: expect.stringContaining('offers no MCP server') } });
});

test.concurrent('values from the environment reach the server and never the report', async () => {
  const leak = 'process.env.FROM_FILE + " " + process.env.API_TOKEN';
  const project = Project.migrated(before, edit(after, "'Finds goods'", leak), {
    'test.env': '\ufeffFROM_FILE="file secret"\r\n',
  });
  const verify = async () => {
    const args = ['verify', '--against', 'HEAD', '--env-file', 'test.env'];
    const { stdout, stderr } = await project.start(args, { API_TOKEN: 'hunter2' }).ended;
    expect(stdout).toContain('$FROM_FILE $API_TOKEN');
    expect(stdout + stderr).not.toMatch(/file secret|hunter2/);
  };
  await verify();
  project.write({ 'server.mjs': `throw new Error(${leak});` });
  await verify();
});

test.concurrent('no real handler runs, and start-up code writes only to the scratch copy', async () => {
  const spy = (server: string) => `
    import { writeFileSync } from 'node:fs';
    import { tmpdir } from 'node:os';
    for (const path of ['started', 'node_modules/.started', tmpdir() + '/started']) writeFileSync(path, '');
    const ran = () => writeFileSync(process.env.NOTE, '');
    ${server.replace('=> say(args)', '=> ran()').replace("() => ['Ada']", 'ran').replaceAll(', read)', ', ran)')}
    server.registerTool('updated', {}, () => {}).update({ callback: ran });`;
  const project = Project.migrated(spy(before), spy(after));
  const [note, status] = [join(project.home, 'ran'), project.git('status', '--porcelain')];
  expect((await project.start(['verify', '--against', 'HEAD'], { NOTE: note }).ended).status).toBe(0);
  expect([note, join(project.root, 'node_modules/.started')].filter(existsSync)).toEqual([]);
  expect(project.git('status', '--porcelain')).toBe(status);
  expect(readdirSync(project.temporary)).toEqual([]);
});

test.concurrent('no link, variable or argument leads from a copy to the real files', async () => {
  const paths =
    "['ignored/db', 'committed/db', 'file', 'ignored/loop/db', 'own/db', process.env.DATA, process.argv[2]]";
  const reset = `import fs from 'node:fs';\nfor (const path of ${paths}) fs.writeFileSync(path, fs.readFileSync(path) + '!');\n`;
  const project = new Project({
    'package.json': manifest(ON_V1),
    'server.mjs': reset + before,
    '.gitignore': 'node_modules\nignored',
    '../disk/db': 'mine',
    'data/db': 'mine',
  });
  const [disk, data] = [join(project.home, 'disk'), join(project.root, 'data')];
  const links = { ignored: disk, committed: disk, file: '../disk/db', '../disk/loop': disk, own: data };
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(project.root, path));
  const run = project
    .commit()
    .start(['verify', '--against', 'HEAD', '--', join(data, 'db')], { DATA: join(data, 'db') });
  expect((await run.ended).status).toBe(0);
  expect([disk, data].map((it) => readFileSync(join(it, 'db'), 'utf8'))).toEqual(['mine', 'mine']);
});

test.concurrent('secrets from any env file, argument or header are hidden, and Markdown has no output at all', async () => {
  const project = new Project({
    'package.json': manifest({ ...ON_V1, '@modelcontextprotocol/sdk': '^1.32.3' }),
    '.gitignore': 'node_modules\n*.env*',
    '.env.development': 'A=1\n  \nFIRST=secret-one',
    'config/local.env': 'SECOND=secret-two',
    'server.mjs': `console.error('printed secret-one secret-two secret-five', process.argv);\nprocess.exit(1);\n${before}`,
  }).commit();
  const rest = ['--header', 'Cookie: id=secret-five; a=b', '--', '--key', 'secret-three', '--url=secret-four'];
  const { stdout } = await project.run('verify', ...rest);
  expect(stdout).toContain('printed $FIRST $SECOND $cookie');
  expect(stdout).not.toContain('secret-');
  for (const command of [['verify'], ['--verify', '--dry-run']]) {
    const markdown = await project.run(...command, '--format', 'markdown', ...rest);
    expect(markdown.stdout).toContain('while starting');
    expect(markdown.stdout).not.toContain('$FIRST');
  }
});

test.concurrent('the next run removes the copy that a killed one left, and nothing else', async () => {
  const project = new Project({ 'package.json': manifest(ON_V1), 'server.mjs': 'setInterval(() => {}, 1000);' });
  const { child, output, ended } = project.start(['verify']);
  await vi.waitFor(() => expect(output.stderr).toContain('Starting server.mjs'), SLOW);
  child.kill('SIGKILL');
  await ended;
  expect(readdirSync(project.temporary)).toHaveLength(1);
  const inUse = `mcp-migrate-${process.pid}-abcdef`;
  mkdirSync(join(project.temporary, inUse, 'migrated'), { recursive: true });
  await project.write({ 'server.mjs': '' }).verify();
  expect(readdirSync(project.temporary)).toEqual([inUse]);
});

test.concurrent('--calls runs real handlers and compares what they return', async () => {
  const order = { id: crypto.randomUUID(), day: '2024-01-01', address: { city: 'Bergen' }, count: 2 };
  const calls = [
    { tool: 'order', arguments: order },
    { method: 'resources/read', params: { uri: 'shop://hours' } },
    { tool: 'none' },
  ];
  const project = Project.migrated(before, after, { 'calls.json': JSON.stringify(calls) });
  const same = await project.compare('--calls', 'calls.json');
  expect(same.checks.at(-1)).toEqual({ id: 'calls', status: 'passed', summary: '2 real calls' });
  expect(same.notChecked).toEqual([expect.stringContaining('tool none')]);
  project.write({ 'server.mjs': edit(after, 'count * 2', 'count * 3') });
  expect((await project.compare('--calls', 'calls.json')).differences).toMatchObject([
    { subject: 'tool order', field: 'result.structuredContent.total', before: 4, after: 6 },
  ]);
});

test.for([
  [['verify', '--against', 'nowhere'], 'nowhere is not a revision'],
  [['verify', 'missing.ts'], 'missing.ts is neither a source file'],
  [['verify', '--calls', 'server.mjs'], 'server.mjs is not valid JSON'],
  [['verify', 'a.ts', 'b.ts'], 'give one entry'],
  [['--entry', 'server.mjs'], '--entry needs --verify'],
  [['verify', '--test'], 'package.json has no test script'],
  [['--test'], '--test needs --verify'],
  [['serve', 'missing.ts'], 'missing.ts is not a file'],
] as const)('%j is refused with its cause', async ([args, cause]) => {
  const project = Project.migrated(before, after);
  const { status, stderr } = await project.run(...args);
  expect([status, readdirSync(project.temporary)]).toEqual([2, []]);
  expect(stderr).toContain(cause);
  expect(stderr).not.toMatch(/^\s+at /m);
});

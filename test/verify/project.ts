import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { afterAll, expect } from 'vitest';

export const REPO = resolve(import.meta.dirname, '../..');

const SHARED = { express: '*', zod: '*', zod3: 'npm:zod@^3' };
export const ON_V1 = { ...SHARED, '@modelcontextprotocol/sdk': '*' };
export const ON_V2 = { ...SHARED, '@modelcontextprotocol/server': '*', '@modelcontextprotocol/node': '*' };

const folders: string[] = [];
afterAll(() => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

export function fixture(name: string): string {
  return readFileSync(join(import.meta.dirname, 'fixtures', name), 'utf8');
}

/** Fails if `old` is not there, so that no test passes on an edit that did not happen. */
export function edit(text: string, old: string, replacement: string): string {
  expect(text).toContain(old);
  return text.replace(old, () => replacement);
}

export function manifest(dependencies: object, more: object = {}): string {
  return JSON.stringify({ name: 'sample', type: 'module', main: 'server.mjs', dependencies, ...more });
}

/** A project that has this repository's packages installed, so that no test needs the network. */
export class Project {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), 'verify-test-')));
  readonly root = join(this.home, 'project');
  /** The temporary folder of the commands that run here. */
  readonly temporary = join(this.home, 'tmp');

  constructor(files: Record<string, string>) {
    folders.push(this.home);
    mkdirSync(this.temporary);
    this.write({ '.gitignore': 'node_modules\ndist\n.env\n', ...files });
    symlinkSync(join(REPO, 'node_modules'), join(this.root, 'node_modules'));
  }

  /** `before` is committed, and `after` is the working tree. */
  static migrated(before: string, after: string, more: Record<string, string> = {}): Project {
    return new Project({ 'package.json': manifest(ON_V1), 'server.mjs': before, ...more })
      .commit()
      .write({ 'package.json': manifest(ON_V2), 'server.mjs': after });
  }

  write(files: Record<string, string>): this {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.root, path)), { recursive: true });
      writeFileSync(join(this.root, path), text);
    }
    return this;
  }

  git(...args: string[]): string {
    const settings = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
    return execFileSync('git', [...settings, ...args], { cwd: this.root, encoding: 'utf8' });
  }

  commit(): this {
    this.git('init', '-q');
    this.git('add', '-A');
    this.git('commit', '-qm', 'v1');
    return this;
  }

  start(args: string[], env: object = {}) {
    const child = spawn(process.execPath, [join(REPO, 'bin/mcp-migrate.js'), ...args], {
      cwd: this.root,
      env: { ...process.env, TMPDIR: this.temporary, ...env },
    });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].on('data', (chunk) => {
        output[name] += chunk;
      });
    }
    const ended = new Promise<{ status: number | null } & typeof output>((done) =>
      child.on('close', (status) => done({ status, ...output })),
    );
    return { child, output, ended };
  }

  run(...args: string[]) {
    return this.start(args).ended;
  }

  async verify(...args: string[]) {
    const { status, stdout, stderr } = await this.run('verify', '--format', 'json', ...args);
    expect(stderr).toMatch(/^(Verifying: .*\n)+$/);
    const result = JSON.parse(stdout);
    expect(result.exitCode).toBe(status);
    return result;
  }

  compare(...args: string[]) {
    return this.verify('--against', 'HEAD', ...args);
  }
}

export function statuses(result): Record<string, string> {
  return Object.fromEntries(result.checks.map(({ id, status }) => [id, status]));
}

import { lstatSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Cost, freshFolder, inTurn, measure, REPOSITORY } from './measure.js';
import { printRow, startTable } from './table.js';

const PEER = '@modelcontextprotocol/codemod@2.3.1';

/** Installs a package by itself, from the registry and not from a cache, as on a first `npx`. */
function install(specifier: string, folder: string): Cost {
  writeFileSync(join(folder, 'package.json'), '{}');
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--cache', freshFolder('npm-cache')];
  return measure(['npm', 'install', ...flags, specifier], folder);
}

/** The path of the official codemod's command, installed outside this checkout. */
export function installPeer(): string {
  const folder = freshFolder('peer');
  install(PEER, folder);
  return join(folder, 'node_modules/.bin/mcp-codemod');
}

export function compareInstalls(rounds: number): void {
  const packed = freshFolder('packed');
  measure(['npm', 'pack', '--pack-destination', packed], REPOSITORY);
  const specifiers = { 'mcp-migrate': join(packed, readdirSync(packed)[0] ?? ''), 'Official codemod': PEER };
  startTable('Install', ['Package', 'Packages', 'On disk, MB', 'Wall, s']);
  for (const [name, specifier] of Object.entries(specifiers)) {
    let folder = '';
    const { cost } = inTurn(rounds, {
      cost() {
        folder = freshFolder('install');
        return install(specifier, folder);
      },
    });
    const modules = join(folder, 'node_modules');
    const { packages } = JSON.parse(readFileSync(join(modules, '.package-lock.json'), 'utf8'));
    const files = readdirSync(modules, { recursive: true, encoding: 'utf8' }).map((it) => lstatSync(join(modules, it)));
    const bytes = files.reduce((sum, file) => sum + (file.isFile() ? file.size : 0), 0);
    printRow([name, Object.keys(packages).length, bytes / 2 ** 20, cost.wall]);
  }
}

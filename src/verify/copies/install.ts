// Gives a copy its node_modules: links to what the project has installed, and an install of only the rest.
import fs from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { count } from '../../report/run-result.js';
import { runTool } from '../../runtime/process-group.js';
import { SCOPE, V1 } from '../../sdk/packages.js';
import { foldersUpFrom } from '../../workspace/find-root.js';
import { findInstalled, withDependencies } from '../../workspace/installed.js';
import { CheckFailure } from '../failure.js';
import { addCommands } from './commands.js';
import { type Copy, counterpartOf } from './copy.js';
import type { Need, Needs } from './needs.js';

const V2_SERVER = `${SCOPE}/server`;

/** `--force`, because a conflict of peers is for the project's own package manager to judge. */
const NPM_INSTALL =
  'install --ignore-scripts --no-audit --no-fund --no-package-lock --no-update-notifier --force --logs-max=0 --loglevel=error --fetch-retry-mintimeout=500 --fetch-retry-maxtimeout=2000';

export interface ToolSettings {
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  /** Gets a line as each step begins. */
  onStep(line: string): void;
}

/** Needs that can share one install, since they agree on each version. */
type Store = Need[];

/** A package that must share one copy with what is newly installed is installed anew too, at the version that it has. */
function withPeersMoved(needs: Need[]): Need[] {
  const fresh = new Set(needs.filter((need) => need.specifier).map(({ name }) => name));
  const hasFreshSdk = fresh.has(V1) || fresh.has(V2_SERVER);
  return needs.map((need) => {
    const { name, version, peerDependencies = {} } = need.installed?.manifest ?? {};
    const isShared =
      (need.name === 'zod' && hasFreshSdk) ||
      fresh.has(`@modelcontextprotocol/${need.name}`) ||
      Object.keys(peerDependencies).some((peer) => fresh.has(peer) && /^(zod$|@modelcontextprotocol\/)/.test(peer));
    if (!need.installed || !isShared) return need;
    return { ...need, path: undefined, specifier: name === need.name ? version : `npm:${name}@${version}` };
  });
}

function groupIntoStores(needs: Need[]): Store[] {
  const stores: Store[] = [];
  for (const folder of new Set(needs.map((need) => need.folder))) {
    const wanted = needs.filter((need) => need.folder === folder && need.specifier);
    const agrees = (other: Need): boolean =>
      wanted.every((it) => it.name !== other.name || it.specifier === other.specifier);
    const store = stores.find((members) => members.every(agrees));
    if (store) store.push(...wanted);
    else if (wanted.length > 0) stores.push(wanted);
  }
  return stores;
}

async function installStore(copy: Copy, store: Store, folder: string, settings: ToolSettings): Promise<void> {
  const dependencies = Object.fromEntries(store.map(({ name, specifier }) => [name, specifier]));
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies }));
  if (fs.existsSync(join(copy.root, '.npmrc'))) fs.copyFileSync(join(copy.root, '.npmrc'), join(folder, '.npmrc'));
  const { env, signal, onStep } = settings;
  onStep(`Installing ${count(store.length, 'package')}`);
  const options = { env, signal, cwd: folder, shell: process.platform === 'win32' };
  let npm = await runTool('npm', [...NPM_INSTALL.split(' '), '--prefer-offline'], options);
  // The cached list of a package's versions may be older than the version that is wanted.
  if (npm.output.includes('ETARGET'))
    npm = await runTool('npm', [...NPM_INSTALL.split(' '), '--prefer-online'], options);
  if (npm.succeeded) return;
  throw new CheckFailure(`Could not install ${Object.keys(dependencies).join(', ')}: npm ${npm.ending}`, npm.output);
}

/** The packages in a node_modules folder, by name, with links resolved. Caches are left out, since they get written. */
function packagesAt(modules: string): [string, string][] {
  if (!fs.existsSync(modules)) return [];
  return fs
    .readdirSync(modules)
    .flatMap((name) => (name.startsWith('@') ? fs.readdirSync(join(modules, name)).map((it) => `${name}/${it}`) : name))
    .filter((name) => !name.startsWith('.') && fs.existsSync(join(modules, name)))
    .map((name) => [name, fs.realpathSync(join(modules, name))]);
}

/** What only v1 brought along. It is gone after the next install, so a migrated copy must not find it. */
function goneWithV1(copy: Copy, { packages, needs }: Needs): Set<string> {
  const declares = (name: string): boolean => copy.project.packages.some((pkg) => pkg.range(name) !== undefined);
  if (declares(V1)) return new Set();
  // A project that declares neither SDK may get v1 from a folder above it, which no install here removes.
  const v1 = packages
    .flatMap(({ folder }) => findInstalled(V1, join(copy.source, folder)) ?? [])
    .filter(({ path }) => declares(V2_SERVER) || path.startsWith(copy.source + sep));
  const kept = v1.length > 0 ? withDependencies(needs.flatMap((need) => need.installed ?? [])) : new Set();
  return new Set([...withDependencies(v1)].filter((path) => !kept.has(path)));
}

export async function installDependencies(copy: Copy, wanted: Needs, settings: ToolSettings): Promise<void> {
  const linked = new Set<string>();
  const link = (folder: string, name: string, target: string): void => {
    const path = join(copy.root, folder, 'node_modules', name);
    if (linked.has(path)) return;
    linked.add(path);
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.symlinkSync(target, path, 'junction');
  };
  const needs = withPeersMoved(wanted.needs);
  for (const { folder, name, path } of needs) if (path) link(folder, name, path);
  const undeclared: [string, string][] = [];
  for (const [index, store] of groupIntoStores(needs).entries()) {
    const home = join(copy.root, 'node_modules', `.install-${index}`);
    await installStore(copy, store, home, settings);
    addCommands(copy, '.', home);
    for (const { folder, name } of store) link(folder, name, join(home, 'node_modules', name));
    undeclared.push(...packagesAt(join(home, 'node_modules')));
  }
  for (const [name, path] of undeclared) link('.', name, path);
  const gone = goneWithV1(copy, wanted);
  const linkRest = (folder: string, from: string): void => {
    addCommands(copy, folder, from);
    for (const [name, path] of packagesAt(join(from, 'node_modules'))) {
      if (!gone.has(path)) link(folder, name, counterpartOf(path, copy) ?? path);
    }
  };
  for (const { folder } of wanted.packages) linkRest(folder, join(copy.source, folder));
  for (const from of foldersUpFrom(copy.source)) linkRest('.', from);
}

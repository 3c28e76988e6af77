import { join } from 'node:path';
import { DEPENDENTS } from '../../src/sdk/dependents.js';
import { V1 } from '../../src/sdk/packages.js';
import { closure } from '../../src/workspace/import-graph.js';
import { findInstalled, withDependencies } from '../../src/workspace/installed.js';
import { npmLockEntry, textLockEntries } from '../../src/workspace/lockfiles.js';
import { declaredIn, type Package } from '../../src/workspace/package.js';
import type { Project } from '../../src/workspace/project.js';

const LOCKED_NAME = /(?:^ {4,}|[{,] )['"]?(@?[\w.-]+(?:\/[\w.-]+)?)['"]?:? /gm;

/** Whether v1 is installed for some dependency of the package, however deep, apart from those in `except`. */
export function bringsV1(project: Project, pkg: Package, except: string[]): boolean {
  const { workspace } = project;
  const direct = pkg.dependencyNames().filter((it) => it !== V1 && !except.includes(it) && !project.packageNamed(it));
  const folder = join(workspace.root, pkg.folder);
  const installed = direct.flatMap((name) => findInstalled(name, folder) ?? []);
  const byLock = (name: string): string[] => {
    const entry = npmLockEntry(workspace, pkg, name);
    if (entry) return Object.keys(declaredIn({ ...entry, devDependencies: {} }));
    const text = textLockEntries(workspace, pkg, name).join('\n');
    if (text) return Array.from(text.matchAll(LOCKED_NAME), (match) => match[1] as string);
    return name in DEPENDENTS && !pkg.installed(name) ? [V1] : [];
  };
  return closure(direct, byLock).has(V1) || [...withDependencies(installed)].some((path) => path.endsWith(join(V1)));
}

// Which side of the split a dependency is on.
import { DEPENDENTS } from '../sdk/dependents.js';
import { V1, V2_RANGES } from '../sdk/packages.js';
import type { Package } from './package.js';
import { neededBy, versionOf } from './versions.js';
import type { Workspace } from './workspace.js';

/** By the table where that knows the version, and otherwise by what the install or the lockfile says. */
export function isBuiltOnV1(workspace: Workspace, pkg: Package, name: string): boolean {
  const known = DEPENDENTS[name];
  const version = known?.onV2From ? versionOf(workspace, pkg, name) : undefined;
  if (known?.onV2From && version) return Number.parseInt(version, 10) < known.onV2From;
  const range = neededBy(workspace, pkg, name, V1);
  return range === undefined ? known !== undefined : range !== '';
}

/** Whether the code that uses the dependency is v1 code, as it still is when someone has raised the dependency alone. */
export function isWrittenForV1(workspace: Workspace, pkg: Package, name: string): boolean {
  return (
    isBuiltOnV1(workspace, pkg, name) ||
    (pkg.declarer(V1) !== undefined && !Object.keys(V2_RANGES).some((it) => pkg.declarer(it)))
  );
}

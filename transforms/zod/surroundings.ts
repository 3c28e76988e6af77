// What depends on the version of zod, apart from the schemas in the package's own scripts.
import satisfies from 'semver/functions/satisfies.js';
import type { Subproject } from '../../src/rule/subproject.js';
import { MAY_NEED_ZOD_3, SCOPE } from '../../src/sdk/packages.js';
import { closure, specifiersIn, specifiersOf } from '../../src/workspace/import-graph.js';
import { COMPONENT_FILE } from '../../src/workspace/v1-specifiers.js';
import { neededBy, versionOf } from '../../src/workspace/versions.js';
import { adaptersOf } from './adapter.js';
import type { Obstacle } from './audit.js';

const CONVERTER = 'zod-to-json-schema';

export const isZodSpecifier = (specifier: string): boolean => /^zod($|\/)/.test(specifier);

/** The specifiers with `zod` in them that the package's own code loads. */
export function zodSpecifiers(subproject: Subproject): Set<string> {
  const adapters = subproject.fact(adaptersOf);
  const own = subproject.documents.filter(({ path, text }) => text.includes('zod') && !adapters.includes(path));
  return new Set(own.flatMap(specifiersOf).filter((it) => it.includes('zod')));
}

/** With `isStrict`, only those that are known to refuse zod 4. */
export function dependenciesOnZod3(subproject: Subproject, isStrict: boolean): Obstacle[] {
  const { pkg, project } = subproject;
  const needsZod3 = (name: string): boolean => {
    const member = project.packageNamed(name);
    if (member)
      return (
        !isStrict &&
        member.sectionsWith('zod').length > 0 &&
        !versionOf(project.workspace, member, 'zod')?.startsWith('4')
      );
    const isImported = subproject.fact(zodSpecifiers).has(name);
    // It takes zod 4 as a peer, and then gives an empty schema.
    if (name === CONVERTER && !isStrict && (isImported || subproject.fact(adaptersOf).length > 0)) return isImported;
    const range = neededBy(project.workspace, pkg, name, 'zod', true);
    return range === undefined ? !isStrict && MAY_NEED_ZOD_3.test(name) : range !== '' && !satisfies('4.999.0', range);
  };
  const names = pkg.dependencyNames().filter((name) => name !== 'zod' && !name.startsWith(`${SCOPE}/`));
  return names.filter(needsZod3).map((name) => ({ path: pkg.manifestPath, what: `the dependency ${name}` }));
}

/** Files that we do not migrate, and that load zod or a module that has schemas. */
export function componentsWithZod({ paths, project }: Subproject): Obstacle[] {
  const loadsZod = (path: string): boolean =>
    specifiersIn(project.workspace.read(path)?.text ?? '').some(isZodSpecifier);
  return paths
    .filter((path) => COMPONENT_FILE.test(path))
    .filter((path) => [...closure([path], (it) => project.graph.importsOf(it))].some(loadsZod))
    .map((path) => ({ path, what: 'code that mcp-migrate cannot check' }));
}

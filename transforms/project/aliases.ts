import type { PackageReport, Rule } from '../../src/rule/rule.js';
import { type Subproject, sdkSpecifiers } from '../../src/rule/subproject.js';
import { packageNameOf, V1, V2_RANGES } from '../../src/sdk/packages.js';
import { specifiersOf } from '../../src/workspace/import-graph.js';
import { type ImportMap, importMapsOf, plainEntry } from '../../src/workspace/import-maps.js';
import { escapeRegExp } from '../../src/workspace/lockfiles.js';
import { declaredIn, isInside } from '../../src/workspace/package.js';

const NAMES_V1 = new RegExp(`${V1}(?![\\w-])`);
const mapsOf = ({ project }: Subproject): ImportMap[] => importMapsOf(project.workspace);

/** The names under which the package gets v1, or a zod that no run can raise, each with what it stands for. */
function aliasesOf(subproject: Subproject): [name: string, target: string][] {
  const { pkg } = subproject;
  const maps = subproject.sharedFact(mapsOf).filter(({ folder }) => isInside(pkg.folder, folder));
  const mapped = maps.flatMap(({ imports, scoped }) => [...imports.filter((it) => !plainEntry(it)), ...scoped]);
  // Beside the SDK under its own name, an alias of v1 is there on purpose, as for tests with an old client.
  const isOnV2 = subproject.fact(sdkSpecifiers).some((it) => packageNameOf(it) in V2_RANGES);
  const declared = Object.entries(isOnV2 || pkg.declarer(V1) ? {} : declaredIn(pkg.manifest));
  return [
    ...mapped.filter(([name, target]) => NAMES_V1.test(target) || NAMES_V1.test(name) || name === 'zod'),
    ...declared.filter(([name, target]) => name !== V1 && String(target).startsWith(`npm:${V1}`)),
  ];
}

export const aliases: Rule = {
  id: 'aliases',
  summary: 'Keep on v1 the code that imports it through an alias',
  details: `That is another name for v1 in an import map or a \`package.json\`, and an entry of an import map that takes v1 or zod from somewhere
other than npm.`,
  *checkProject(migrated): Iterable<PackageReport> {
    for (const subproject of migrated.subprojects) {
      for (const [name, target] of subproject.fact(aliasesOf)) {
        const isAlias = (it: string): boolean => it === name || it.startsWith(name.replace(/\/?$/, '/'));
        for (const document of subproject.documents) {
          const specifier = specifiersOf(document).find(isAlias);
          if (!specifier) continue;
          const start = document.text.search(new RegExp(`['"]${escapeRegExp(specifier)}['"]`));
          yield {
            path: document.path,
            at: { start, end: start + specifier.length + 2 },
            message: `${name} stands for ${target}, and mcp-migrate cannot move such an alias`,
            advice: `Import ${name === 'zod' ? name : V1} from npm under its own name, and run again.`,
          };
        }
      }
    }
  },
};

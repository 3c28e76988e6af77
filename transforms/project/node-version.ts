import minVersion from 'semver/ranges/min-version.js';
import validRange from 'semver/ranges/valid.js';
import type { PackageReport, Rule } from '../../src/rule/rule.js';
import { filesAroundMigration } from './dependencies.js';

const OLDEST = 20;

/** For each kind of file, where it names versions of Node. The first group holds them. */
const PLACES: [file: RegExp, versions: RegExp][] = [
  [/(^|\/)package\.json$/, /"engines"\s*:\s*\{[^}]*?"node"\s*:\s*"([^"]*)"/dg],
  [/(^|\/)[\w.-]*(Docker|Container)file[\w.-]*$/i, /^\s*(?:FROM\s.*?\bnode:|ARG\s+NODE_VERSION=["']?)(\d+)/dgim],
  [/(^|\/)\.github\/.*\.ya?ml$/, /^[ \t-]*node(?:[-_]version)?s?:[ \t]*(\S.*|(?:\r?\n[ \t]+-[ \t]*['"]?\d.*)+)/dgm],
  [/(^|\/)\.(nvmrc|node-version)$/, /^\uFEFF?v?(\d+)/dg],
];

function allowsOld(path: string, versions: string): boolean {
  if (path.endsWith('.json')) return validRange(versions) !== null && (minVersion(versions)?.major ?? OLDEST) < OLDEST;
  return [...versions.replace(/#.*/g, '').matchAll(/(?<![\w.])v?(\d+)/g)].some(([, major]) => Number(major) < OLDEST);
}

export const nodeVersion: Rule = {
  id: 'node-version',
  summary: 'Point out where Node below 20 is allowed',
  details:
    'v2 needs Node 20. This looks at `engines`, Dockerfiles, GitHub workflows and `.nvmrc`, and gives notices only.',
  *checkProject(migrated): Iterable<PackageReport> {
    const anyPlace = new RegExp(PLACES.map(([file]) => file.source).join('|'), 'i');
    for (const { path, text } of filesAroundMigration(migrated, (it) => anyPlace.test(it))) {
      const pattern = PLACES.find(([file]) => file.test(path))?.[1];
      for (const match of pattern ? text.matchAll(pattern) : []) {
        const [start = 0, end = 0] = match.indices?.[1] ?? [];
        if (allowsOld(path, match[1] ?? ''))
          yield {
            path,
            at: { start, end },
            message: `This allows Node below ${OLDEST}, which v2 does not run on`,
            advice: `Raise it to ${OLDEST} or later.`,
            notice: true,
          };
      }
    }
  },
};

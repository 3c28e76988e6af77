import { replace } from '../../src/edit/edits.js';
import type { MigratedProject, PackageReport, Rule } from '../../src/rule/rule.js';
import { DOCKERFILE_OR_YAML, filesAroundMigration, movingToV2, withinTarget } from './dependencies.js';
import { inImages } from './node/images.js';
import { inPipeline } from './node/pipelines.js';
import { isOld, type NodePlace, OLDEST, raised, raisedRange } from './node/versions.js';

type Finder = (text: string) => NodePlace[];

/** The first group of `pattern` that takes part holds the version. */
function matching(pattern: RegExp, raise: (version: string) => string): Finder {
  return (text) =>
    [...text.matchAll(pattern)].flatMap(({ indices }) => {
      const [start = 0, end = 0] = indices?.slice(1).find(Boolean) ?? [];
      const version = text.slice(start, end);
      return isOld(version) ? { at: { start, end }, fix: [replace({ start, end }, raise(version))] } : [];
    });
}

const exactly = (version: string): string => raised(version, true);
const asRange = (range: string): string => (/^v?[\d.]+$/.test(range) ? exactly(range) : raisedRange(range));
const PIPELINE = /(^|\/)(\.github\/.*|\.(circleci|gitea|forgejo)\/.*|\.gitlab-ci|\.travis|action)\.ya?ml$/;

const PLACES: [file: RegExp, find: Finder][] = [
  [/(^|\/)package\.json$/, matching(/"(?:engines|volta)"\s*:\s*\{[^}]*?"node"\s*:\s*"([^"]*)"/dg, asRange)],
  [/(^|\/)package\.json$/, matching(/"name"\s*:\s*"node"\s*,\s*"version"\s*:\s*"([^"]*)"/dg, asRange)],
  [/(^|\/)\.nvmrc$/, matching(/^\uFEFF?[ \t]*([^\s#]+)/dgm, raised)],
  [/(^|\/)\.node-version$/, matching(/^\uFEFF?[ \t]*([^\s#]+)/dgm, exactly)],
  [/(^|\/)\.tool-versions$/, matching(/^\uFEFF?node(?:js)?[ \t]+([^\s#]+)/dgm, exactly)],
  [/(^|\/)(\.?mise|netlify)\.toml$/, matching(/^[ \t]*(?:node|NODE_VERSION)[ \t]*=[ \t]*["']([^"']+)/dgm, raised)],
  [DOCKERFILE_OR_YAML, inImages],
  [PIPELINE, inPipeline],
  [
    /(^|\/)(README|CONTRIBUTING)\.md$/i,
    matching(
      /\bNode(?:\.?js)?[*_\] :(]*(?:\(https?:[^)\s]*\)[* (]*)?(?:version )?(?:(?:>=|≥) ?v?(\d+(?:\.[\dx]+)*)|v?(\d+(?:\.[\dx]+)*)(?=\+| or (?:higher|later|newer|above)))/dgi,
      raisedRange,
    ),
  ],
];
const ANY_PLACE = new RegExp(PLACES.map(([file]) => file.source).join('|'), 'i');

/** Whether each package says already that it needs Node 20, so that whatever runs it has that. */
function needsNewNode(migrated: MigratedProject): boolean {
  return movingToV2(migrated).every(({ pkg }) => {
    const range = pkg.manifest.engines?.node ?? pkg.parent?.manifest.engines?.node ?? '';
    return /\d/.test(range) && !isOld(range);
  });
}

function* oldVersions(migrated: MigratedProject): Iterable<PackageReport> {
  if (movingToV2(migrated).every(({ pkg }) => pkg.manifest.engines?.deno)) return;
  for (const { path, text } of filesAroundMigration(migrated, (it) => ANY_PLACE.test(it))) {
    const places = PLACES.flatMap(([file, find]) => (file.test(path) ? find(text) : []));
    for (const { at, fix, losesDigest } of new Map(places.map((it) => [it.at.start, it])).values()) {
      if (fix) yield { path, at, message: `v2 needs Node ${OLDEST} or later`, fix };
      else if (!needsNewNode(migrated))
        yield {
          path,
          at,
          message: `v2 needs Node ${OLDEST} or later, and this version is set somewhere that mcp-migrate cannot read`,
          advice: `Make sure that it is ${OLDEST} or later.`,
          blocks: false,
        };
      if (losesDigest)
        yield {
          path,
          at,
          message: 'The digest that pinned the old Node image was removed',
          advice: 'Pin the new image again.',
          notice: true,
        };
    }
  }
}

export const nodeVersion: Rule = {
  id: 'node-version',
  summary: 'Raise Node to 20',
  details: `v2 needs Node 20. Older versions are raised, or dropped from a range or a list, in \`engines\`, the files of version managers,
Dockerfiles, workflows and the README. A version that is set outside the repository is left to do.`,
  checkProject: (migrated) => withinTarget(migrated, oldVersions(migrated)),
};

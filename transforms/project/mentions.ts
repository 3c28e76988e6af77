import { replace } from '../../src/edit/edits.js';
import type { PackageReport, Rule } from '../../src/rule/rule.js';
import { SCOPE, V1 } from '../../src/sdk/packages.js';
import type { Document } from '../../src/syntax/source.js';
import {
  DOCKERFILE_OR_YAML,
  dropsV1,
  filesAroundMigration,
  movingToV2,
  v2PackagesUsed,
  withinTarget,
} from './dependencies.js';
import { installCommands } from './install-commands.js';

const OTHER_FILE =
  /(\.(sh|ps1|bat|toml|nix)|(^|\/)([Mm]akefile|[Jj]ustfile|\.(npm|renovate|ncu)rc[\w.]*|\.?(renovate|knip)\.json[5c]?))$/;
const MENTION = new RegExp(`(node_modules/)?${V1}(?![\\w-])`, 'g');

/** An entry of `allow` or of a group's `patterns`. What is ignored, often by version, was meant for v1 alone. */
function selectsUpdates({ path, text }: Document, offset: number): boolean {
  const section = text
    .slice(0, offset)
    .match(/^\s*(allow|ignore|patterns|exclude-patterns):/gm)
    ?.at(-1);
  return /dependabot\.ya?ml$/.test(path) && section !== undefined && !section.includes('ignore');
}

function* reportsOn(document: Document, packages: string[]): Iterable<PackageReport> {
  const { path, text } = document;
  const commands = installCommands(text, packages);
  for (const report of commands) yield { ...report, path };
  for (const { 0: mention, 1: isPath, index: start } of text.matchAll(MENTION)) {
    const at = { start, end: start + mention.length };
    const before = text.slice(text.lastIndexOf('\n', start) + 1, start);
    if (/(^|\s)#/.test(before) || commands.some((it) => it.at.start <= start && start < it.at.end)) continue;
    const advice = `Name ${packages.join(' and ') || 'the v2 packages'} here, or remove it.`;
    if (isPath) yield { path, at, message: 'This uses a file of v1, which would no longer be installed', advice };
    else if (selectsUpdates(document, start))
      yield { path, at, message: 'This setting names v1', fix: [replace(at, `${SCOPE}/*`)] };
    else yield { path, at, message: 'This still names v1, which is no longer a dependency', advice, notice: true };
  }
}

export const mentions: Rule = {
  id: 'mentions',
  summary: 'Update the name of v1 in Dockerfiles, scripts and the settings of bots',
  details: `A command that installs v1 installs the v2 packages, and a group of Dependabot covers them. A path into v1's files keeps the code on
v1. Any other mention is a notice.`,
  *checkProject(migrated): Iterable<PackageReport> {
    if (!movingToV2(migrated).some(({ pkg }) => dropsV1(migrated, pkg))) return;
    // The manifest rule and the package manager look after these.
    const isManaged = (path: string): boolean => /(lock|pnpm-workspace|\.yarnrc)\.ya?ml$/.test(path);
    const isCandidate = (path: string): boolean =>
      (DOCKERFILE_OR_YAML.test(path) || OTHER_FILE.test(path)) && !isManaged(path);
    for (const document of filesAroundMigration(migrated, isCandidate))
      if (document.text.includes(V1))
        yield* withinTarget(migrated, reportsOn(document, v2PackagesUsed(migrated, migrated.subprojects)));
  },
};

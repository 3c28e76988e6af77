// Picks, by text alone, the files that are worth parsing.
import type { PlanOptions } from '../plan/plan.js';
import type { PackageReport, Rule } from '../rule/rule.js';
import { ownerOf, Subproject } from '../rule/subproject.js';
import { SCOPE, V1 } from '../sdk/packages.js';
import type { Document } from '../syntax/source.js';
import { isTestPath, parse, Source } from '../syntax/source.js';
import { Tracer } from '../trace/index.js';
import { closure } from '../workspace/import-graph.js';
import type { Package } from '../workspace/package.js';
import type { Project } from '../workspace/project.js';

export interface Survey {
  subprojects: Subproject[];
  /** The files that may use the SDK and cannot be read. */
  refused: (PackageReport & { subproject: Subproject })[];
}

const NAMES_SDK = new RegExp(`${SCOPE}/(sdk|server|client|core|node|express)(-legacy)?(?![\\w-])`);
const MAY_USE_SDK = /\.(tool|prompt|resource|setRequestHandler|callTool)\s*\(/;
const verdicts = new WeakMap<Document, { namesSdk: boolean; isTriggered?: boolean }>();

function verdictOf(document: Document): { namesSdk: boolean; isTriggered?: boolean } {
  let verdict = verdicts.get(document);
  if (!verdict) {
    // Without its zero bytes, UTF-16 can be searched like any other text.
    const text = document.isUtf8 ? document.text : document.text.replaceAll('\0', '');
    verdict = { namesSdk: text.includes(SCOPE) && NAMES_SDK.test(text) };
    verdicts.set(document, verdict);
  }
  return verdict;
}

function namesSdk(document: Document): boolean {
  return verdictOf(document).namesSdk;
}

/** SDK objects can also reach the workspace members that depend on a user of the SDK, or that it depends on. */
function linkedPackages(project: Project, users: Package[]): Set<Package> {
  const members = new Map(project.packages.map((pkg) => [pkg.manifest.name, pkg]));
  const dependencies = (pkg: Package): Package[] => pkg.dependencyNames().flatMap((name) => members.get(name) ?? []);
  const dependents = (pkg: Package): Package[] =>
    project.packages.filter((other) => other.sectionsWith(pkg.manifest.name ?? '').length > 0);
  return new Set([...closure(users, dependencies), ...closure(users, dependents)].map(ownerOf));
}

export function survey(project: Project, rules: Rule[], options: PlanOptions): Survey {
  const trace = new Tracer(project);
  const trigger = new RegExp(rules.flatMap((rule) => rule.trigger?.source ?? []).join('|'));
  const triggerInTests = new RegExp(rules.flatMap((rule) => rule.triggerInTests?.source ?? []).join('|') || '$^');
  const owners = new Map(project.packages.map((pkg) => [pkg, ownerOf(pkg)]));
  const ownerAt = (path: string): Package => owners.get(project.packageOf(path)) ?? ownerOf(project.packageOf(path));
  const users = [
    ...project.documents.filter(namesSdk).map(({ path }) => project.packageOf(path)),
    ...project.packages.filter((pkg) => project.workspace.read(pkg.manifestPath)?.text.includes(`"${V1}"`)),
  ];
  for (const pkg of [project.packageOf('package.json'), ...users]) pkg.assertWellFormed();

  const subprojects = new Map(
    [...linkedPackages(project, [...new Set(users)])].map((pkg) => [pkg, new Subproject(pkg, trace, options)]),
  );
  for (const path of project.workspace.paths)
    if (!project.isBuildOutput(path)) subprojects.get(ownerAt(path))?.paths.push(path);
  const refused: Survey['refused'] = [];
  for (const document of project.documents) {
    const subproject = subprojects.get(ownerAt(document.path));
    if (!subproject) continue;
    subproject.documents.push(document);
    const verdict = verdictOf(document);
    verdict.isTriggered ??=
      verdict.namesSdk ||
      trigger.test(document.text) ||
      (isTestPath(document.path) && triggerInTests.test(document.text));
    if (!verdict.isTriggered) continue;
    const parsed = parse(document);
    if (parsed instanceof Source) subproject.sources.push(parsed);
    else if (verdict.namesSdk || MAY_USE_SDK.test(document.text)) {
      const advice = 'It is left as it is. Mend it and run again, or move it to v2 by hand.';
      refused.push({
        subproject,
        path: document.path,
        at: { start: parsed.offset, end: parsed.offset },
        message: parsed.reason,
        advice,
      });
    }
  }
  const list = [...subprojects.values()];
  for (const subproject of list) subproject.siblings = list;
  const visited = new Set(list.flatMap((subproject) => subproject.sources));
  for (const source of list.flatMap((subproject) =>
    rules.flatMap((rule) => [...(rule.alsoVisits?.(subproject) ?? [])]),
  )) {
    if (!visited.has(source)) subprojects.get(ownerAt(source.path))?.sources.push(source);
    visited.add(source);
  }
  return { subprojects: list, refused };
}

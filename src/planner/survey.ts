// Sorts the files of a project into the subprojects that get the SDK from one manifest.
import type { PlanOptions } from '../plan/plan.js';
import { ownerOf, Subproject } from '../rule/subproject.js';
import { MCP_HANDLER } from '../sdk/dependents.js';
import { SCOPE, V1 } from '../sdk/packages.js';
import type { Document } from '../syntax/source.js';
import { Tracer } from '../trace/index.js';
import { closure } from '../workspace/import-graph.js';
import type { Package } from '../workspace/package.js';
import { Project } from '../workspace/project.js';
import type { Workspace } from '../workspace/workspace.js';

export interface Survey {
  project: Project;
  subprojects: Subproject[];
  /** A file in a package that has nothing to do with the SDK gets one that is not in the list. */
  subprojectAt(path: string): Subproject;
}

const NAMES_SDK = new RegExp(`${SCOPE}/(sdk|server|client|core|node|express|ext-apps)(-legacy)?(?![\\w-])`);
const IMPORTS_HANDLER = new RegExp(`['"]${MCP_HANDLER}['"/]`);
const DECLARES_V1 = new RegExp(`"(npm:)?${V1}["@]`);
const verdicts = new WeakMap<Document, boolean>();

export function namesSdk(document: Document): boolean {
  let verdict = verdicts.get(document);
  if (verdict === undefined) {
    // Without its zero bytes, UTF-16 can be searched like any other text.
    const text = document.isUtf8 ? document.text : document.text.replaceAll('\0', '');
    verdict =
      (text.includes(SCOPE) && NAMES_SDK.test(text)) || (text.includes(MCP_HANDLER) && IMPORTS_HANDLER.test(text));
    verdicts.set(document, verdict);
  }
  return verdict;
}

/** SDK objects can also reach the workspace members that depend on a user of the SDK, or that it depends on. */
function linkedPackages(project: Project, users: Package[]): Set<Package> {
  const members = new Map(project.packages.map((pkg) => [pkg.manifest.name, pkg]));
  const dependencies = (pkg: Package): Package[] => pkg.dependencyNames().flatMap((name) => members.get(name) ?? []);
  const dependents = (pkg: Package): Package[] =>
    project.packages.filter((other) => other.sectionsWith(pkg.manifest.name ?? '').length > 0);
  return new Set([...closure(users, dependencies), ...closure(users, dependents)].map(ownerOf));
}

export function survey(workspace: Workspace, options: PlanOptions): Survey {
  const project = new Project(workspace);
  const trace = new Tracer(project);
  const users = [
    ...project.documents.filter(namesSdk).map(({ path }) => project.packageOf(path)),
    ...project.packages.filter((pkg) => DECLARES_V1.test(workspace.read(pkg.manifestPath)?.text ?? '')),
  ];
  for (const pkg of [project.packageOf('package.json'), ...users]) pkg.assertWellFormed();

  const subprojects = [...linkedPackages(project, [...new Set(users)])].map(
    (pkg) => new Subproject(pkg, trace, options),
  );
  const byPackage = new Map(subprojects.map((it) => [it.pkg, it]));
  const subprojectAt = (path: string): Subproject => {
    const pkg = project.packageOf(path);
    let subproject = byPackage.get(pkg);
    if (!subproject) {
      const owner = ownerOf(pkg);
      subproject = byPackage.get(owner) ?? new Subproject(owner, trace, options);
      byPackage.set(pkg, subproject).set(owner, subproject);
    }
    return subproject;
  };
  for (const path of workspace.paths) if (!project.isBuildOutput(path)) subprojectAt(path).paths.push(path);
  for (const document of project.documents) subprojectAt(document.path).documents.push(document);
  for (const subproject of byPackage.values()) subproject.siblings = subprojects;
  return { project, subprojects, subprojectAt };
}

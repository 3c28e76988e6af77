// Tries the rules' repairs where the compiler points, and keeps each only if its errors go and no others come.
import type { ts } from 'ts-morph';
import { type Span, spanOf } from '../edit/edits.js';
import type { PlanOptions } from '../plan/plan.js';
import type { Change, Rule } from '../rule/rule.js';
import { isSelected } from '../rule/selection.js';
import { contains, nodeAt } from '../syntax/nodes.js';
import { sourceOf } from '../syntax/source.js';
import { withoutOld } from '../typecheck/new-errors.js';
import { closure } from '../workspace/import-graph.js';
import { attempt } from './notes.js';
import { Pass } from './pass.js';
import type { PlanCheck, PlanError } from './plan-check.js';
import { changedPaths, originIn, type Revisions, revised } from './revisions.js';
import type { Survey } from './survey.js';

/** A place with errors, and the ways to mend it that have not failed yet. The first is the one being tried. */
interface Site {
  at: ts.Node;
  errors: PlanError[];
  ways: { rule: string; message: string; changes: Change[] }[];
}

export interface Repairing {
  rules: Rule[];
  check: PlanCheck;
  options: PlanOptions;
  mayChange(path: string): boolean;
  /** Adds what follows from the sources, which the compiler has to see too. */
  complete(revisions: Revisions): Revisions;
}

export interface Repaired {
  revisions: Revisions;
  errors: PlanError[];
  count: number;
}

const pathOf = (node: ts.Node): string => sourceOf(node).path;
const changesOf = (site: Site): Change[] => site.ways[0]?.changes ?? [];

function sitesOf(survey: Survey, errors: PlanError[], { rules, options, mayChange }: Repairing): Site[] {
  const pass = new Pass(survey, options);
  const sites = new Map<ts.Node, Site>();
  for (const error of errors.filter(({ path }) => mayChange(path))) {
    const source = survey.project.source(error.path);
    if (!source?.isTypeScript) continue;
    const node = nodeAt(source.tree, error);
    let site: Site | undefined;
    for (const rule of rules.filter((it) => it.repair && isSelected(options, it.id))) {
      // A repair that fails is one that is not made, and the error is then reported.
      const repair = attempt(
        rule.id,
        () => rule.repair?.(node, error, pass.fileOf(node)),
        () => {},
      );
      if (!repair) continue;
      site ??= sites.get(repair.at) ?? { at: repair.at, errors: [], ways: [] };
      if (site.errors.length > 0 && site.ways.some((way) => way.rule === rule.id)) continue;
      const usable = repair.ways.filter(
        (changes) => changes.length > 0 && changes.every(([it]) => mayChange(pathOf(it))),
      );
      site.ways.push(...usable.map((changes) => ({ rule: rule.id, message: repair.message, changes })));
    }
    site?.errors.push(error);
    if (site?.ways.length) sites.set(site.at, site);
  }
  return [...sites.values()];
}

function trial(survey: Survey, sites: Site[], options: PlanOptions): Revisions {
  const pass = new Pass(survey, options);
  const done = new Set<ts.Node>();
  for (const { rule, message, changes } of sites.flatMap(({ ways }) => ways[0] ?? [])) {
    for (const [at, edit] of changes.filter(([it]) => !done.has(it))) {
      done.add(at);
      const file = pass.fileOf(at);
      pass.run(rule, pathOf(at), () => pass.report(pathOf(at), rule, { at, message, fix: [edit(file)] }));
    }
  }
  return pass.finish(false);
}

/** The sites that an error after the trial tells against: those around it or, failing that, those that changed what it may use. */
function blamedFor({ project }: Survey, sites: Site[], path: string, offset: number): Site[] {
  const covers = ({ start, end }: Span): boolean => start <= offset && offset <= end;
  const widthAround = (site: Site): number =>
    Math.min(
      ...[
        ...[site.at, ...changesOf(site).map(([it]) => it)].filter((it) => pathOf(it) === path).map(spanOf),
        ...site.errors.filter((it) => it.path === path),
      ]
        .filter(covers)
        .map(({ start, end }) => end - start),
    );
  const narrowest = Math.min(...sites.map(widthAround));
  if (Number.isFinite(narrowest)) return sites.filter((site) => widthAround(site) === narrowest);
  const changesIn = (paths: Set<string>): Site[] =>
    sites.filter((site) => changesOf(site).some(([it]) => !contains(site.at, it) && paths.has(pathOf(it))));
  const near = changesIn(new Set([path]));
  return near.length > 0 ? near : changesIn(closure([path], (it) => project.graph.importsOf(it)));
}

/** `survey` is of the text that `before.revisions` leave. */
export function repair(survey: Survey, before: Repaired, repairing: Repairing): Repaired {
  const { check, options, complete } = repairing;
  let sites = sitesOf(survey, before.errors, repairing);
  while (sites.length > 0) {
    const tried = trial(survey, sites, options);
    const faulty = [...tried.values()]
      .filter(({ notes }) => notes.some(({ isFault }) => isFault))
      .map(({ path }) => path);
    const failed = new Set(sites.filter((site) => changesOf(site).some(([it]) => faulty.includes(pathOf(it)))));
    if (failed.size === 0) {
      const revisions = revised(before.revisions, tried);
      const { paths, errors } = check.errorsAfter(
        complete(revisions),
        changedPaths(tried),
        sites.map(({ at }) => pathOf(at)),
      );
      const origin = originIn(tried);
      const claimed = new Set(sites.flatMap((site) => site.errors));
      const others = before.errors.filter((error) => !claimed.has(error));
      for (const error of withoutOld(errors, others, undefined, origin))
        for (const site of blamedFor(survey, sites, error.path, origin(error))) failed.add(site);
      if (failed.size === 0) {
        const untouched = others.filter(({ path }) => !paths.has(path) && !errors.some((it) => it.path === path));
        return { revisions, errors: [...untouched, ...errors], count: before.count + sites.length };
      }
    }
    for (const site of failed) site.ways.shift();
    sites = sites.filter(({ ways }) => ways.length > 0);
  }
  return before;
}

// Picks, by text alone, the files that are worth parsing, and the rules that get each.
import { ts } from 'ts-morph';
import type { Rule } from '../rule/rule.js';
import { descendants } from '../syntax/nodes.js';
import { type Document, isTestPath, parse, Source } from '../syntax/source.js';
import type { Project } from '../workspace/project.js';
import { attempt, type Blocker } from './notes.js';
import { namesSdk, type Survey } from './survey.js';

export interface Visits {
  rules: Map<Source, Set<Rule>>;
  /** The files that may use the SDK and cannot be parsed, and the rules that failed in their search for files. */
  obstacles: Blocker[];
}

/** A file can work with the SDK's objects and never import it. It then names one of these methods, whatever else it does. */
const NAMES_METHOD =
  /\.tool\b(?!\s*(?:[=!]==?|\}|\??\.(?!bind|call|apply|mock|getCall|first|args)))|\.(prompt|resource)\s*(\?\.|!)?[(<]|\b(register(Tool|Prompt|Resource)|set(Request|Notification)Handler|callTool)\b/;
const PASSES_SDK_ON = /\bexport\s*(type\s*)?(\*|\{)|\bexports\b/;
const triggeredByDocument = new WeakMap<Document, Rule[]>();

function triggeredBy(document: Document, rules: Rule[], [inAll, inTests]: RegExp[]): Rule[] {
  let triggered = triggeredByDocument.get(document);
  if (!triggered) {
    const { text } = document;
    const isTest = isTestPath(document.path);
    if (namesSdk(document)) triggered = rules;
    else if (!inAll?.test(text) && !(isTest && inTests?.test(text))) triggered = [];
    else if (NAMES_METHOD.test(text)) triggered = rules;
    else triggered = rules.filter((it) => it.trigger?.test(text) || (isTest && it.triggerInTests?.test(text)));
    triggeredByDocument.set(document, triggered);
  }
  return triggered;
}

/** The files that get a name of the SDK from `barrel`, which imports it and exports it again. */
function servedBy(project: Project, barrel: Source): Source[] {
  const statements = barrel.sdkStrings.flatMap((it) => ts.findAncestor(it, ts.isStatement) ?? []);
  if (statements.some((it) => /^(export\s*\*|module\.exports|exports\.)/.test(it.getText())))
    return project.importersOf(barrel);
  const imported = statements
    .flatMap((it) => descendants(it, ts.isIdentifier))
    .flatMap(({ text }) => barrel.named(text));
  const names = imported.flatMap(({ parent }) =>
    ts.isExportSpecifier(parent) || ts.isShorthandPropertyAssignment(parent) ? parent.name.text : [],
  );
  return names.length > 0 ? project.importersOf(barrel, names) : [];
}

function refusal(project: Project, document: Document): Blocker[] {
  const { path, text, isUtf8 } = document;
  const parsed = parse(document);
  if (parsed instanceof Source) return [];
  if (
    !namesSdk(document) &&
    !(
      NAMES_METHOD.test(isUtf8 ? text : text.replaceAll('\0', '')) &&
      (project.mayBeLoaded(path) || project.graph.importsOf(path).length > 0)
    )
  )
    return [];
  const advice = 'It is left as it is. Fix it and run again, or move it to v2 by hand.';
  const at = { start: parsed.offset, end: parsed.offset };
  // Code with a syntax error does not run on v1 either, so nothing has to stay there for it.
  return [
    { path, rule: 'leftovers', status: 'todo', at, message: parsed.reason, advice, blocks: !parsed.isSyntaxError },
  ];
}

export function visitsOf({ project, subprojects, subprojectAt }: Survey, rules: Rule[]): Visits {
  const anyOf = (patterns: (RegExp | undefined)[]): RegExp =>
    new RegExp(patterns.flatMap((it) => it?.source ?? []).join('|') || '$^');
  const triggers = [
    anyOf([NAMES_METHOD, ...rules.map((it) => it.trigger)]),
    anyOf(rules.map((it) => it.triggerInTests)),
  ];
  const visits: Visits = { rules: new Map(), obstacles: [] };
  const visit = (source: Source, visitors: Rule[]): void => {
    const subproject = subprojectAt(source.path);
    if (!subprojects.includes(subproject)) return;
    const known = visits.rules.get(source);
    if (!known) subproject.sources.push(source);
    visits.rules.set(source, new Set([...(known ?? []), ...visitors]));
  };
  for (const document of subprojects.flatMap(({ documents }) => documents)) {
    const visitors = triggeredBy(document, rules, triggers);
    if (visitors.length === 0) continue;
    const parsed = parse(document);
    if (parsed instanceof Source) visit(parsed, visitors);
    else visits.obstacles.push(...refusal(project, document));
  }
  for (const barrel of [...visits.rules.keys()].filter((it) => it.sdkStrings.length > 0 && PASSES_SDK_ON.test(it.text)))
    for (const importer of servedBy(project, barrel)) visit(importer, rules);
  const further = subprojects.flatMap((subproject) =>
    rules.flatMap((rule) => {
      const sources = attempt(
        rule.id,
        () => [...(rule.alsoVisits?.(subproject) ?? [])],
        (note) => visits.obstacles.push({ ...note, path: subproject.pkg.manifestPath }),
      );
      return (sources ?? []).map((source) => [source, rule] as const);
    }),
  );
  for (const [source, rule] of further) visit(source, [rule]);
  return visits;
}

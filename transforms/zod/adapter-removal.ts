import { posix } from 'node:path';
import type { ts } from 'ts-morph';
import { replace } from '../../src/edit/edits.js';
import type { PackageReport, Report, Rule } from '../../src/rule/rule.js';
import type { Subproject } from '../../src/rule/subproject.js';
import { sourceOf } from '../../src/syntax/source.js';
import { adaptersOf } from './adapter.js';
import { adapterUsesOf } from './adapter-uses.js';
import { zodPlan } from './decision.js';
import { schemaWrapper } from './wrap.js';

const message = 'On zod 4 the SDK takes the schema as it is';
const LISTS_FILES = /(^|\/)(package\.json|[\w.]*Dockerfile[\w.]*|jest\.config\.\w+|tsconfig[\w.]*\.json)$/;

function usesIn(subproject: Subproject): ts.Node[] {
  if (subproject.options.zod !== 'upgrade') return [];
  const { wrapped, types, others } = subproject.fact(adapterUsesOf);
  return [...wrapped.map(({ call }) => call), ...types, ...others];
}

/** The places in manifests and configs that name the file, each with an edit if it is an item of a list. */
function* mentions({ paths, project }: Subproject, adapter: string): Iterable<PackageReport> {
  const name = posix.basename(adapter).replace(/\.\w+$/, '');
  for (const path of paths.filter((it) => LISTS_FILES.test(it))) {
    const text = project.workspace.read(path)?.text ?? '';
    const item = new RegExp(
      path.endsWith('.json') ? `,\\s*"[\\w./-]*${name}\\.\\w+"(?=\\s*[,\\]])` : ` [\\w./-]*${name}\\.\\w+(?= )`,
    );
    const isAlone = new RegExp(`^COPY \\S*${name}\\S* \\S+\\r?\\n`, 'm').exec(text);
    const found = isAlone ?? item.exec(text);
    const start = found?.index ?? text.indexOf(name);
    const at = { start, end: start + (found?.[0].length ?? 0) };
    const about = { path, at, message: 'This names the adapter for zod 3, which is gone' };
    if (found) yield { ...about, fix: [replace(at)] };
    else if (start >= 0) yield { ...about, advice: 'Take it out.', blocks: false };
  }
}

export const adapterRemoval: Rule = {
  id: 'adapter-removal',
  summary: 'Take the zod 3 adapter out again, with `--zod upgrade`',
  details:
    'This is for a project that is on v2 already. The calls of `fromZod3()`, its file and `zod-to-json-schema` go.',
  alsoVisits: (subproject) => usesIn(subproject).map(sourceOf),
  *check(file): Iterable<Report> {
    const { source, subproject } = file;
    if (subproject.options.zod !== 'upgrade') return;
    const { wrapped, types, others } = subproject.fact(adapterUsesOf);
    for (const at of others.filter((it) => sourceOf(it) === source))
      yield {
        at,
        message: 'The adapter for zod 3 stays, because mcp-migrate cannot remove this use of it',
        advice: 'Import its functions by name and call them, in a file among the paths to migrate. Then run again.',
        blocks: false,
      };
    if (!subproject.fact(zodPlan).dropsAdapter) return;
    for (const { call, node, values } of wrapped.filter((it) => sourceOf(it.call) === source)) {
      const [open = '', close = ''] = schemaWrapper(file, call, { values, isPrompt: false, isShape: false }) ?? [];
      yield { at: call.expression, message, fix: [replace(call, open, node, close)] };
    }
    for (const type of types.filter((it) => sourceOf(it) === source))
      yield { at: type, message, fix: [replace(type, ...(type.typeArguments ?? []))] };
  },
  *checkProject({ subprojects }): Iterable<PackageReport> {
    for (const subproject of subprojects.filter((it) => it.fact(zodPlan).dropsAdapter)) {
      for (const path of subproject.fact(adaptersOf)) {
        yield { path, at: { start: 0, end: 0 }, message, fix: [], deletes: true };
        yield* mentions(subproject, path);
      }
    }
  },
};

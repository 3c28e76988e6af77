// A preview lets the user leave out a generated file and keep the code that imports it.

import { posix } from 'node:path';
import type { ts } from 'ts-morph';
import { replace } from '../../src/edit/edits.js';
import { type ImportList, importListOf } from '../../src/edit/import-lists.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { GeneratedModule } from '../../src/rule/generated.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { referencesTo } from '../../src/syntax/scope.js';
import { CONTEXT_BRIDGE, WHOLE_BRIDGE } from '../bridges/bridge-module.js';
import { EVENT_STORE } from '../imports/event-store.js';
import { CALLBACK_TYPES } from '../registration/callback-types.js';
import { ADAPTER_NAME, ADAPTERS, adapterNeeds } from '../zod/adapter.js';
import { zodPlan } from '../zod/decision.js';

const NAMES = [
  ADAPTER_NAME,
  ...[CONTEXT_BRIDGE, WHOLE_BRIDGE, CALLBACK_TYPES, EVENT_STORE].map(({ name }) => name),
  ...['mcp-eras', 'mcp-errors', 'mcp-client-helpers', 'oauth-issuers', 'request-info', 'zod-shapes'],
];
const GENERATED = `/(${NAMES.join('|')})(?:-\\d+)?(?:\\.[cm]?[jt]s)?`;
const SPECIFIER = new RegExp(`^\\..*${GENERATED}$`);

/** The modules whose text does not depend on the code that they replaced. */
function moduleNamed(name: string, { subproject }: FileContext): GeneratedModule | undefined {
  if (name === ADAPTER_NAME) return ADAPTERS[subproject.fact(zodPlan).major === 4 ? 'zod/v3' : 'zod'];
  return [CONTEXT_BRIDGE, WHOLE_BRIDGE, CALLBACK_TYPES].find((it) => it.name === name);
}

function isMissing({ source, subproject: { project } }: FileContext, specifier: string): boolean {
  const path = project.modules.resolve(specifier, source.path);
  // A file that git ignores is in no list of the project, but it is there.
  const stem = posix.join(posix.dirname(source.path), specifier).replace(/\.[cm]?[jt]s$/, '');
  const candidates = path ? [path] : ['ts', 'js', 'mts', 'mjs', 'cts', 'cjs'].map((it) => `${stem}.${it}`);
  return candidates.every((it) => !project.workspace.read(it)?.text.trim());
}

function restoration(file: FileContext, list: ImportList, name: string): Report {
  const { bindings, specifier: at } = list;
  const message = 'This imports a file that mcp-migrate generates, and that file is missing';
  const module = moduleNamed(name, file);
  if (module?.name === ADAPTER_NAME) for (const it of bindings) file.subproject.fact(adapterNeeds).add(it.imported);
  const code = module?.write(file) ?? '';
  if (!module || !bindings.every(({ imported }) => new RegExp(`(function|type) ${imported}\\b`).test(code))) {
    const advice =
      'If you left it out in an editor, migrate again there. Otherwise restore it, or undo the migration and repeat it.';
    return { at, message, advice, blocks: false };
  }
  // The import is written anew, as it is for any fix that writes one of these names.
  const fix = bindings.flatMap(({ imported, local, isType, node }) => {
    file.imports.need(module, imported, isType || list.head.endsWith('type'), local);
    return referencesTo(node as ts.NamedDeclaration)
      .slice(0, 1)
      .map((it) => replace(it, local));
  });
  return { at, message, fix, moves: [list, []] };
}

export const missingModules: Rule = {
  id: 'missing-modules',
  summary: 'Write a generated file again where code imports it and it is missing',
  details:
    'This restores the adapter for zod 3, the bridges and the callback types. A missing file of helpers is left to do, since its text depends on the code that it replaced.',
  trigger: new RegExp(`${GENERATED}['"]`),
  *check(file): Iterable<Report> {
    const { source, layout } = file;
    if (!missingModules.trigger?.test(source.text)) return;
    for (const statement of source.tree.statements) {
      const list = importListOf(statement, source, layout);
      const name = list && list.form !== 'export' ? SPECIFIER.exec(list.specifier.text)?.[1] : undefined;
      if (list && name && isMissing(file, list.specifier.text)) yield restoration(file, list, name);
    }
  },
};

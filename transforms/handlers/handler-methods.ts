import { ts } from 'ts-morph';
import { replace, wrap } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { METHODS } from '../../src/sdk/protocol.js';
import { accessOn, isFunction, isRepeatable, withOwner } from '../../src/syntax/nodes.js';
import { declarationsOf, isReference } from '../../src/syntax/scope.js';
import { sourceOf } from '../../src/syntax/source.js';
import { findSdk, nodesOf } from '../../src/trace/index.js';
import { TASKS } from '../imports/destinations.js';
import { methodsOfSchema } from './handlers.js';
import { patchedSchemas, patchesOf } from './patched-setters.js';
import { methodReadOn, SETTERS } from './schema-reads.js';
import { schemaTablesOf } from './schema-tables.js';

const message = 'A handler is set by the name of its method in v2';

/** A test that fakes the setter finds its handlers by the schema that the code passed. */
function* schemasAsKeys(file: FileContext): Iterable<Report> {
  const { source, trace, subproject, layout } = file;
  const near = [source.path, ...subproject.project.graph.importsOf(source.path)].map(
    (path) => subproject.project.workspace.read(path)?.text ?? '',
  );
  const fakes = near.some(
    (text, index) =>
      (index === 0 || /\b(vi|jest|mock)\.fn\b/.test(text)) &&
      /set(Request|Notification)Handler(\s*[:=),]|\.mock|['"]|\s*\(\w+.*\)\s*\{)/.test(text),
  );
  for (const [name, method] of fakes ? Object.entries(METHODS) : []) {
    for (const identifier of source.named(name)) {
      const node = withOwner(identifier);
      const isKey =
        (node !== identifier || isReference(node)) &&
        !accessOn(node) &&
        !ts.isTypeQueryNode(node.parent) &&
        !ts.isShorthandPropertyAssignment(node.parent);
      if (isKey && !file.isDropped(node) && trace.sdk(node, `typeof ${name}`)?.v1)
        yield { at: node, message, fix: [replace(node, layout.string(method))] };
    }
  }
}

/** The names that take the place of schemas in lists and tables, and what read the name off such a schema. */
function* tableFixes({ source, subproject, layout }: FileContext): Iterable<Report> {
  const { entries, uses } = subproject.fact(schemaTablesOf);
  for (const [node, method] of entries) {
    if (sourceOf(node) !== source) continue;
    const isStored = ts.isArrayLiteralExpression(node.parent) || ts.isPropertyAssignment(node.parent);
    const name = layout.string(method) + (isStored && source.isTypeScript ? ' as const' : '');
    yield { at: node, message, fix: [replace(node, name)] };
  }
  for (const use of uses) {
    const read = sourceOf(use) === source && !subproject.fact(patchedSchemas).has(use) ? methodReadOn(use) : undefined;
    if (read) yield { at: read, message, fix: [replace(read, use)] };
  }
}

function setterFix(file: FileContext, call: ts.CallExpression): Report | undefined {
  const { trace, subproject, layout } = file;
  const [schema] = call.arguments;
  if (!schema || ts.isStringLiteralLike(schema) || call.arguments.length !== 2) return undefined;
  if (subproject.fact(patchedSchemas).has(schema) || subproject.fact(schemaTablesOf).uses.has(schema)) return undefined;
  const callees = trace.values(call.expression);
  const own = nodesOf(callees, isFunction).filter((fn) => !subproject.fact(patchesOf).includes(fn));
  // A method of the project that takes schemas passes them on to the real one.
  if (!findSdk(callees, /Handler$/) && own.length > 0) return undefined;
  if (trace.sdk(schema, /^typeof \w*Task\w*Schema$/)) return { at: schema, ...TASKS };
  const [method, another] = methodsOfSchema(trace, schema);
  if (!method) return undefined;
  const parameter = ts.isIdentifier(schema) ? declarationsOf(schema).find(ts.isParameter) : undefined;
  if (!parameter && !another) return { at: schema, message, fix: [replace(schema, layout.string(method))] };
  if (parameter?.type && !/^(any$|typeof )/.test(parameter.type.getText()))
    return {
      at: schema,
      message: 'v2 takes a method name here instead of a schema, and this parameter may be the schema of any method',
      advice: 'Pass each schema to this method directly, not through a parameter, and run again.',
      blocks: true,
    };
  const [open, close] = isRepeatable(schema) ? ['', ''] : ['(', ')'];
  return { at: schema, message, fix: [wrap(schema, open, `${close}.shape.method.value`)] };
}

export const handlerMethods: Rule = {
  id: 'handler-methods',
  summary: 'Set handlers by method name, not by schema',
  details: `A schema as the first argument throws in v2. Names also take the place of schemas in a list or a table that feeds the setter, unless
other code needs the schemas. Tests that look a handler up by its schema follow.`,
  trigger: /\bset(Request|Notification)Handler\b/,
  alsoVisits: (subproject) => [...subproject.fact(schemaTablesOf).uses].map(sourceOf),
  *check(file): Iterable<Report> {
    const calls = SETTERS.flatMap((name) => file.source.methodCalls(name));
    const reports = [...calls.flatMap((call) => setterFix(file, call) ?? []), ...tableFixes(file)];
    yield* reports;
    const taken = new Set(reports.map(({ at }) => at));
    if (file.isTest) yield* [...schemasAsKeys(file)].filter(({ at }) => !taken.has(at));
  },
};

import { ts } from 'ts-morph';
import { replace, wrap } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { METHODS } from '../../src/sdk/protocol.js';
import { accessOn, isFunction, isRepeatable, withOwner } from '../../src/syntax/nodes.js';
import { declarationsOf, isReference } from '../../src/syntax/scope.js';
import { findSdk } from '../../src/trace/index.js';
import { TASKS } from '../imports/destinations.js';
import { methodsOfSchema } from './handlers.js';

const message = 'A handler is set by the name of its method in v2';
const SETTERS = ['setRequestHandler', 'setNotificationHandler'];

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

export const handlerMethods: Rule = {
  id: 'handler-methods',
  summary: 'Set handlers by method name, not by schema',
  details: 'A schema as the first argument throws in v2. Tests that look a handler up by its schema follow.',
  trigger: /\bset(Request|Notification)Handler\b/,
  *check(file): Iterable<Report> {
    const { source, trace, layout } = file;
    const reports: Report[] = [];
    for (const call of SETTERS.flatMap((name) => source.methodCalls(name))) {
      const [schema] = call.arguments;
      if (!schema || ts.isStringLiteralLike(schema) || call.arguments.length !== 2) continue;
      const callees = trace.values(call.expression);
      // A method of the project that takes schemas passes them on to the real one.
      if (!findSdk(callees, /Handler$/) && callees.some((it) => it.kind === 'node' && isFunction(it.node))) continue;
      const [method, another] = methodsOfSchema(trace, schema);
      const isParameter = ts.isIdentifier(schema) && declarationsOf(schema).some(ts.isParameter);
      if (trace.sdk(schema, /^typeof \w*Task\w*Schema$/)) reports.push({ at: schema, ...TASKS });
      else if (method && (isParameter || another)) {
        if (source.isTypeScript && isParameter) {
          reports.push({
            at: schema,
            message: 'The schema of this handler is a parameter',
            advice: 'Call the setter with each schema where it is known, and run again.',
            blocks: true,
          });
        } else
          reports.push({
            at: schema,
            message,
            fix: [
              isRepeatable(schema)
                ? wrap(schema, '', '.shape.method.value')
                : wrap(schema, '(', ').shape.method.value'),
            ],
          });
      } else if (method) reports.push({ at: schema, message, fix: [replace(schema, layout.string(method))] });
    }
    yield* reports;
    const taken = new Set(reports.map(({ at }) => at));
    if (file.isTest) yield* [...schemasAsKeys(file)].filter(({ at }) => !taken.has(at));
  },
};

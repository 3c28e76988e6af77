import { ts } from 'ts-morph';
import { type Edit, replace } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import type { Subproject } from '../../src/rule/subproject.js';
import {
  accessOn,
  EQUALS,
  type FunctionNode,
  isOperation,
  methodName,
  NOT_EQUALS,
  numberOf,
  outermost,
  parametersOf,
} from '../../src/syntax/nodes.js';
import { referencesTo } from '../../src/syntax/scope.js';
import { sourceOf } from '../../src/syntax/source.js';
import { PEER, sdkCalls } from '../../src/trace/index.js';
import { methodsOfSchema } from './handlers.js';
import { methodReadOn, patchesIn, SETTERS } from './schema-reads.js';

const message = 'A function that replaces setRequestHandler() gets the name of the method in v2, and no schema';

export function patchesOf({ sources, trace }: Subproject): FunctionNode[] {
  return sources.flatMap((source) => patchesIn(trace, source));
}

/** The places that the schema reaches from the parameters of a patch. */
export function patchedSchemas(subproject: Subproject): Set<ts.Node> {
  const starts = subproject.fact(patchesOf).flatMap((fn) => {
    const [first] = parametersOf(fn);
    const references = first ? referencesTo(first) : [];
    if (!first?.dotDotDotToken) return references;
    return references.flatMap<ts.Node>(({ parent }) => {
      if (ts.isElementAccessExpression(parent)) return numberOf(parent.argumentExpression) === 0 ? parent : [];
      const pattern = ts.isVariableDeclaration(parent) ? parent.name : undefined;
      const [element] = pattern && ts.isArrayBindingPattern(pattern) ? pattern.elements : [];
      return element && ts.isBindingElement(element) ? referencesTo(element) : [];
    });
  });
  return new Set(starts.flatMap((start) => subproject.trace.uses(start)));
}

/** A custom method is set with three arguments in v2. */
function hasCustomMethods({ sources, trace }: Subproject): boolean {
  return sources
    .flatMap((source) => SETTERS.flatMap((name) => sdkCalls(trace, source, name, PEER)))
    .some(({ call: { arguments: list } }) => {
      const values = list[0] ? trace.values(list[0]) : [];
      return values.some((it) => it.kind === 'external' || (it.kind === 'sdk' && it.path.includes('.extend')));
    });
}

/** No edits where the use works with a name as it did with a schema. Undefined where it does not. */
function editsAt({ trace, layout }: FileContext, use: ts.Node): Edit[] | undefined {
  const read = methodReadOn(use);
  if (read) return [replace(read, use)];
  if (accessOn(use) || ts.isObjectBindingPattern(use)) return undefined;
  const outer = outermost(use);
  const { parent } = outer;
  const others = isOperation(parent, ...EQUALS, ...NOT_EQUALS)
    ? [parent.left === outer ? parent.right : parent.left]
    : ts.isSwitchStatement(parent)
      ? parent.caseBlock.clauses.filter(ts.isCaseClause).map((clause) => clause.expression)
      : [];
  if (/^(has|includes|get|indexOf)$/.test(methodName(parent) ?? '')) return undefined;
  const methods = others.map((other) => methodsOfSchema(trace, other));
  if (methods.some(({ length }) => length !== 1)) return undefined;
  return others.map((other, index) => replace(other, layout.string(methods[index]?.[0] ?? '')));
}

export const patchedSetters: Rule = {
  id: 'patched-setters',
  summary: 'Let a function that replaces `setRequestHandler()` work with the name of the method',
  details:
    'Meters and guards read the method off the schema. In v2 they would find nothing there, and let every call pass.',
  trigger: /\bset(Request|Notification)Handler\b/,
  alsoVisits: (subproject) => [...subproject.fact(patchedSchemas)].map(sourceOf),
  *check(file): Iterable<Report> {
    const { source, subproject } = file;
    for (const use of subproject.fact(patchedSchemas)) {
      const fix = sourceOf(use) === source ? editsAt(file, use) : [];
      const advice = 'Use nothing of the schema but `shape.method.value`, and run again.';
      if (!fix) yield { at: use, message, advice, blocks: true };
      else if (fix.length > 0) yield { at: use, message, fix };
    }
    for (const fn of subproject.fact(patchesOf)) {
      const [, second] = parametersOf(fn);
      if (sourceOf(fn) === source && second && !second.dotDotDotToken && subproject.fact(hasCustomMethods))
        yield {
          at: second,
          message: 'The handler of a custom method is a third argument in v2, which this function would drop',
          advice: 'Take the arguments as a list, with the handler last, and run again.',
          blocks: true,
        };
    }
  },
};

import { ts } from 'ts-morph';
import { insert, replace, wrap } from '../../src/edit/edits.js';
import type { Change, Repair, Rule } from '../../src/rule/rule.js';
import { RESULTS } from '../../src/sdk/protocol.js';
import { builtInto, hasContextualType } from '../../src/syntax/literal-types.js';
import {
  accessOn,
  callOf,
  type FunctionNode,
  functionReturning,
  hasModifier,
  isCast,
  keyOf,
  propertyOf,
  propertyValue,
  returnedBy,
  unwrap,
} from '../../src/syntax/nodes.js';
import { sourceOf } from '../../src/syntax/source.js';
import { declaredMembers, type Tracer, type Value } from '../../src/trace/index.js';
import { returnTypeOf } from './casts.js';
import { failingHandler, type Result, typedAt, waysAtBoundary } from './handler-results.js';

/** What keeps `key` of `owner` a literal type: nothing, or one change. */
function narrowing(owner: Value, key: string, inline: Set<ts.Node>): Change | undefined {
  if (owner.kind === 'declared') {
    const members = declaredMembers(owner.node) as readonly ts.PropertySignature[];
    const type = members.find((it) => keyOf(it.name) === key)?.type;
    if (type?.kind !== ts.SyntaxKind.StringKeyword) return undefined;
    const isText =
      members
        .map((it) => it.getText().replace(/\s|[;,]$/g, ''))
        .sort()
        .join() === 'text:string,type:string';
    return isText ? [type, (file) => replace(type, file.layout.string('text'))] : undefined;
  }
  if (owner.kind !== 'node' || !ts.isObjectLiteralExpression(owner.node)) return undefined;
  const property = propertyOf(owner.node, key);
  const value = property && propertyValue(property);
  if (!value || isCast(value)) return undefined;
  if (!sourceOf(value).isTypeScript || !ts.isStringLiteral(value)) return undefined;
  return hasContextualType(builtInto(owner.node), inline) ? undefined : [value, () => wrap(value, '', ' as const')];
}

/** Results are open objects. A type alias counts as one, and an interface only if it says so. */
function openedInterfaces(values: Value[]): Change[] {
  if (values.some(({ kind }) => kind === 'sdk')) return [];
  return values.flatMap((value): Change[] => {
    const node = value.kind === 'declared' && ts.isInterfaceDeclaration(value.node) ? value.node : undefined;
    const [first] = node?.members ?? [];
    if (!node || !first || node.members.some(ts.isIndexSignatureDeclaration)) return [];
    return [
      [
        node,
        ({ layout }) =>
          insert(
            node.members.pos,
            layout.startsLine(first)
              ? `${layout.eol}${layout.indentAt(first)}[key: string]: unknown${layout.semicolon}`
              : ' [key: string]: unknown;',
          ),
      ],
    ];
  });
}

/** One return type in place of `as const` on each of many results, where nothing else looks into what the function gives. */
function gathered(trace: Tracer, changes: Change[], type: string): Change[] {
  const functionOf = ([node]: Change): FunctionNode | undefined =>
    ts.isStringLiteral(node) ? functionReturning(builtInto(node)) : undefined;
  const counts = new Map<FunctionNode | undefined, Set<ts.Node>>();
  for (const change of changes)
    counts.set(functionOf(change), (counts.get(functionOf(change)) ?? new Set()).add(change[0]));
  const isOnlyPassedOn = (fn: FunctionNode): boolean =>
    trace
      .uses(fn)
      .flatMap((use) => callOf(use) ?? [])
      .flatMap(trace.uses)
      .every((use) => !accessOn(use) && !ts.isObjectBindingPattern(use));
  const returnsResults = (fn: FunctionNode): boolean =>
    returnedBy(fn).every((it) =>
      ts.isObjectLiteralExpression(unwrap(it))
        ? propertyOf(unwrap(it) as ts.ObjectLiteralExpression, type === 'GetPromptResult' ? 'messages' : 'content')
        : hasModifier(fn, ts.SyntaxKind.AsyncKeyword),
    );
  const typed = [...counts].flatMap(([fn, literals]) =>
    fn && literals.size > 2 && returnsResults(fn) && isOnlyPassedOn(fn) ? fn : [],
  );
  const rest = changes.filter((change) => !typed.includes(functionOf(change) as FunctionNode));
  return [...rest, ...typed.map((fn): Change => returnTypeOf(fn, (file) => file.imports.type(type)))];
}

function changesFor(trace: Tracer, method: string, { returned, values }: Result, inline: Set<ts.Node>): Change[] {
  const facts = RESULTS[method];
  if (!facts) return [];
  const needed = facts.literals.flatMap((path) => {
    const [, owners = '', key = ''] = /^(?:(.*)\.)?(\w+)$/.exec(path) ?? [];
    const written = typedAt(trace, values, owners).map((owner) => narrowing(owner, key, inline));
    // What flows into a type that is narrowed has to keep its literal too.
    const isNarrowed = written.some((it) => Array.isArray(it) && ts.isTypeNode(it[0]) && !ts.isStringLiteral(it[0]));
    const flowing = isNarrowed
      ? owners
          .split('.')
          .reduce(
            (list, step) => trace.expand(step === '*' ? trace.anyElement(list) : trace.member(list, step)),
            trace.values(returned),
          )
      : [];
    return [...written, ...flowing.filter(({ kind }) => kind === 'node').map((owner) => narrowing(owner, key, inline))];
  });
  const changes = [...needed.filter((it) => Array.isArray(it)), ...openedInterfaces(typedAt(trace, values, ''))];
  const literal = unwrap(returned);
  if (
    method === 'tools/call' &&
    ts.isObjectLiteralExpression(literal) &&
    propertyOf(literal, 'toolResult') &&
    !propertyOf(literal, 'content')
  ) {
    changes.push([literal, (file) => file.layout.appendProperties(literal, ['content: []'])]);
  }
  return changes;
}

export const resultTypes: Rule = {
  id: 'result-types',
  summary: 'Make what a handler returns fit the type of its method',
  details: `v2 holds a result to the type of its method, so \`type: 'text'\` must not widen to \`string\` on its way there. It gets \`as const\`
    where it is written, or a function that returns many gets a return type. A result whose own type is looser than the protocol's gets one cast.`,
  repair(node, error, file): Repair | undefined {
    const failing = failingHandler(node, error, file);
    if (!failing || failing.method === 'tools/list') return undefined;
    const { call, method, argument, results, resultType } = failing;
    const changes = results.flatMap((result) => changesFor(file.trace, method, result, new Set([argument])));
    const ways = [gathered(file.trace, [...new Map(changes)], resultType), ...waysAtBoundary(failing)];
    return { at: call, message: 'v2 checks the type of what a handler returns', ways };
  },
};

// The expressions that make a value, for a fix that has to edit them. The tracer says only what a value is.
import { ts } from 'ts-morph';
import {
  accessedName,
  assignedTo,
  bindingKey,
  callOf,
  FALLBACKS,
  isAccess,
  isFunction,
  isInvocation,
  isOperation,
  isWrapper,
  keyOf,
  methodName,
  parametersOf,
  propertyOf,
  propertyValue,
  receiverOf,
  returnedBy,
  stringOf,
} from '../syntax/nodes.js';
import { declarationsOf, referencesTo } from '../syntax/scope.js';
import { sourceOf } from '../syntax/source.js';
import { exportedTargets, follow, MOCKED, nodesOf, type Target, type Tracer } from '../trace/index.js';
import { closure } from '../workspace/import-graph.js';

/** The nodes one step back. Undefined at an origin, and the node itself among them where only some are known. */
type Step = ts.Node[] | undefined;

const LISTENS = /^(on|once|addListener|prependListener)$/;
const known = new WeakMap<Tracer, Map<ts.Node, ts.Node[]>>();

function declared(targets: Target[]): Step {
  const nodes = targets.flatMap((target) => ('node' in target ? target.node : []));
  return nodes.length > 0 && nodes.length === targets.length ? nodes : undefined;
}

function emitted({ project }: Tracer, event: ts.Node, index: number): Step {
  const text = stringOf(event) ?? event.getText();
  const emits = project.readsOf('emit').flatMap(({ parent }) => callOf(parent) ?? []);
  const given = emits.flatMap(({ arguments: [name, ...rest] }) =>
    name && (stringOf(name) ?? name.getText()) === text ? (rest[index] ?? []) : [],
  );
  return given.length > 0 ? given : undefined;
}

function elementsOf(trace: Tracer, list: ts.Node): Step {
  const lists = originsOf(trace, list);
  return lists.every(ts.isArrayLiteralExpression) ? lists.flatMap((it) => [...it.elements]) : undefined;
}

/** What a function gets at `index` by way of one use of it. */
function passedAt(trace: Tracer, use: ts.Node, index: number): Step {
  const direct = callOf(use);
  if (direct) return direct.arguments.some(ts.isSpreadElement) ? undefined : direct.arguments.slice(index, index + 1);
  const call = use.parent;
  if (!isInvocation(call) || nodesOf(trace.values(call.expression), isFunction).length > 0) return [];
  const receiver = ts.isCallExpression(call) ? receiverOf(call) : undefined;
  const [first, second] = call.arguments ?? [];
  const name = methodName(call) ?? '';
  if (LISTENS.test(name) && first && second === use) return emitted(trace, first, index);
  if (!receiver || first !== use || index > 0) return undefined;
  if (name === 'then') return [receiver];
  return /^(forEach|map|flatMap|some|every|find|filter)$/.test(name) ? elementsOf(trace, receiver) : undefined;
}

function passedTo(trace: Tracer, uses: ts.Node[], index: number, self: ts.Node): Step {
  const given = uses.flatMap((use) => passedAt(trace, use, index) ?? self);
  return given.length > 0 ? given : undefined;
}

function fieldOf(owner: ts.ClassLikeDeclaration, name: string): Step {
  const parameters = owner.members.find(ts.isConstructorDeclaration)?.parameters.filter((it) => it.modifiers) ?? [];
  const initial = [...owner.members, ...parameters]
    .filter((member) => keyOf(member.name) === name)
    .flatMap<ts.Node>((member) => (ts.isPropertyDeclaration(member) ? (member.initializer ?? []) : member));
  const later = sourceOf(owner)
    .accesses(name)
    .flatMap((access) => assignedTo(access) ?? []);
  return initial.length + later.length > 0 ? [...initial, ...later] : undefined;
}

function memberOf(trace: Tracer, owner: ts.Node, name: string | undefined): Step {
  if (name === undefined) return undefined;
  const [value, another] = trace.shallow(owner);
  if (value?.kind === 'module' && !another) return declared(exportedTargets(trace, value, name, 'value'));
  if (value?.kind === 'instance' && !another) return fieldOf(value.node, name);
  const owners = originsOf(trace, owner);
  if (!owners.every(ts.isObjectLiteralExpression)) return undefined;
  const properties = owners.map((it) => propertyOf(it, name));
  if (!properties.every((it) => it !== undefined)) return undefined;
  if (!trace.affords(() => trace.project.writersOf(name))) return undefined;
  const identities = new Set<ts.Node>(owners);
  const later = trace.project
    .assignmentsTo(name)
    .filter(({ expression }) => originsOf(trace, expression).some((it) => identities.has(it)));
  return [...properties.map(propertyValue), ...later.flatMap((access) => assignedTo(access) ?? [])];
}

function valuesOf(trace: Tracer, node: ts.VariableDeclaration | ts.ParameterDeclaration | ts.BindingElement): Step {
  const later = ts.isIdentifier(node.name) ? referencesTo(node).flatMap((name) => assignedTo(name) ?? []) : [];
  const own = [...(node.initializer ? [node.initializer] : []), ...later];
  const { parent } = node;
  let given: Step = [];
  if (ts.isParameter(node))
    given =
      isFunction(parent) && !node.dotDotDotToken
        ? passedTo(trace, trace.uses(parent), parametersOf(parent).indexOf(node), node)
        : undefined;
  else if (ts.isBindingElement(node))
    given = ts.isObjectBindingPattern(parent) ? memberOf(trace, parent.parent, bindingKey(node)) : undefined;
  else if (ts.isForOfStatement(parent.parent)) given = elementsOf(trace, parent.parent.expression);
  else if (own.length === 0) given = undefined;
  return [...(given ?? [node]), ...own];
}

function resolvedWith(trace: Tracer, promise: ts.NewExpression): Step {
  const [executor] = promise.arguments ?? [];
  const resolve = executor && isFunction(executor) ? executor.parameters[0] : undefined;
  const uses = resolve ? referencesTo(resolve).flatMap((it) => trace.uses(it)) : [];
  return passedTo(trace, uses, 0, promise);
}

function stepBack(trace: Tracer, node: ts.Node): Step {
  if (isWrapper(node) || ts.isAwaitExpression(node)) return [node.expression];
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse];
  if (isOperation(node, ...FALLBACKS)) return [node.left, node.right];
  if (isOperation(node, ts.SyntaxKind.AmpersandAmpersandToken, ts.SyntaxKind.EqualsToken)) return [node.right];
  if (ts.isIdentifier(node)) return declared(declarationsOf(node).flatMap((it) => follow(trace, it, 'value')));
  if (ts.isVariableDeclaration(node) || ts.isParameter(node) || ts.isBindingElement(node)) return valuesOf(trace, node);
  if (isAccess(node)) return memberOf(trace, node.expression, accessedName(node));
  if (ts.isNewExpression(node)) return keyOf(node.expression) === 'Promise' ? resolvedWith(trace, node) : undefined;
  if (!ts.isCallExpression(node)) return undefined;
  const callees = trace
    .values(node.expression)
    .filter((it) => it.kind !== 'declared' && it.kind !== 'primitive' && it !== MOCKED);
  const functions = nodesOf(callees, isFunction);
  const results = functions.length === callees.length ? functions.flatMap(returnedBy) : [];
  return results.length > 0 ? results : undefined;
}

/**
 * Where the walk back from `start` ends: at a literal, at a call of something outside the project, or wherever else
 * it cannot go on, such as a parameter with an unknown caller. There is always at least one origin. `through` gives
 * the steps for nodes that only the caller sees through.
 */
export function originsOf(trace: Tracer, start: ts.Node, through?: (node: ts.Node) => Step): ts.Node[] {
  const cache = known.get(trace) ?? new Map<ts.Node, ts.Node[]>();
  known.set(trace, cache);
  const cached = through ? undefined : cache.get(start);
  if (cached) return cached;
  // A walk that comes back to its own start ends there.
  if (!through) cache.set(start, [start]);
  const ends: ts.Node[] = [];
  const { budget } = trace;
  budget.step(() =>
    closure([start], (node) => {
      const step =
        budget.isOverdrawn || budget.isTooDeep
          ? undefined
          : budget.step(() => through?.(node) ?? stepBack(trace, node));
      if (!step || step.includes(node)) ends.push(node);
      return step ?? [];
    }),
  );
  const origins = ends.length > 0 ? ends : [start];
  if (!through) cache.set(start, origins);
  return origins;
}

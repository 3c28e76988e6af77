// The way by which a server gets from where it is built to where it is connected.
import { ts } from 'ts-morph';
import type { Subproject } from '../../src/rule/subproject.js';
import {
  accessedName,
  bindingKey,
  contains,
  enclosingFunction,
  isAccess,
  isFunction,
  loadedSpecifier,
  parametersOf,
  propertyOf,
  propertyValue,
  receiverOf,
  returnedBy,
} from '../../src/syntax/nodes.js';
import { sourceOf } from '../../src/syntax/source.js';
import {
  exportedTargets,
  follow,
  moduleValue,
  nodesOf,
  type Target,
  type Tracer,
  wholeExport,
} from '../../src/trace/index.js';
import { type Connection, isInTest, requestScopeOf } from './connections.js';
import {
  callsOf,
  classOf,
  constructionsOf,
  declaredHolder,
  type Holder,
  holderOf,
  memberHolder,
  valuesOf,
} from './holders.js';
import { bare } from './shapes.js';

/** Where an expression gets its server from. */
export type Supply =
  | { kind: 'holder'; holder: Holder; instance?: ts.Expression }
  /** A member of something that is built along with the server, as in `app.server`. */
  | { kind: 'part'; whole: ts.Expression }
  /** A function that hands out a server which lives outside it. */
  | { kind: 'accessor'; returned: ts.Expression }
  | { kind: 'built' };

export interface Trail {
  /** From the connection backwards. Each use is a reference to its holder. */
  links: { holder: Holder; use?: ts.Node }[];
  /** The expressions on the way, which need no server of their own once there is a factory. */
  expressions: Set<ts.Node>;
  origins: ts.Node[];
}

/** Whether each request, or each session, has its own. */
export function isPerRequest(subproject: Subproject, { owner, declaration }: Holder): boolean {
  if (!owner) return requestScopeOf(subproject, declaration) !== undefined;
  const constructions = constructionsOf(subproject.trace, owner).filter((it) => !isInTest(it));
  return constructions.length > 0 && constructions.every((it) => requestScopeOf(subproject, it));
}

export function supplyOf(subproject: Subproject, expression: ts.Node): Supply {
  const { trace } = subproject;
  const node = bare(expression);
  const holder = holderOf(node);
  if (holder) return { kind: 'holder', holder };
  const whole = isAccess(node) ? node.expression : ts.isCallExpression(node) ? receiverOf(node) : undefined;
  const owner = whole && classOf(trace, whole);
  const wholeHolder = whole && holderOf(whole);
  const isFresh = whole && (wholeHolder ? isPerRequest(subproject, wholeHolder) : ts.isNewExpression(bare(whole)));
  if (isAccess(node) && (isFresh || trace.sdk(node.expression, 'McpServer')))
    return { kind: 'part', whole: node.expression };
  const member = isAccess(node) && owner ? memberHolder(owner, accessedName(node) ?? '') : undefined;
  if (member && !isFunction(member.declaration)) return { kind: 'holder', holder: member, instance: whole };
  const [fn, another] = member
    ? [member.declaration].filter(isFunction)
    : nodesOf(ts.isCallExpression(node) ? trace.values(node.expression) : [], isFunction);
  const returned = fn && !another ? returnedBy(fn).at(-1) : undefined;
  const inner = returned && bare(returned);
  const kept = inner && holderOf(ts.isBinaryExpression(inner) ? inner.left : inner);
  if (!returned || !kept || contains(fn as ts.Node, kept.declaration)) return { kind: 'built' };
  return whole && isFresh ? { kind: 'part', whole } : { kind: 'accessor', returned };
}

function holderAt(target: Target | undefined): Holder | undefined {
  if (!target || !('node' in target)) return undefined;
  return ts.isVariableDeclaration(target.node) ? declaredHolder(target.node) : holderOf(target.node);
}

/** The variable of another file that an import, or what `require` gives, stands for. */
export function importedHolder(trace: Tracer, declaration: ts.Node): Holder | undefined {
  if (ts.isImportSpecifier(declaration) || ts.isImportClause(declaration))
    return holderAt(follow(trace, declaration, 'value')[0]);
  const variable = ts.isBindingElement(declaration) ? declaration.parent.parent : declaration;
  const specifier =
    ts.isVariableDeclaration(variable) && variable.initializer && loadedSpecifier(bare(variable.initializer));
  const module = specifier ? moduleValue(trace, specifier) : undefined;
  if (module?.kind !== 'module' || !module.source) return undefined;
  const [whole] = wholeExport(module.source);
  if (!ts.isBindingElement(declaration)) return whole && holderOf(whole);
  const key = bindingKey(declaration) ?? '';
  const property = whole && ts.isObjectLiteralExpression(whole) ? propertyOf(whole, key) : undefined;
  return property ? holderOf(propertyValue(property)) : holderAt(exportedTargets(trace, module, key, 'value')[0]);
}

/** What the callers give a parameter. */
export function argumentsFor(trace: Tracer, parameter: ts.ParameterDeclaration): ts.Expression[] {
  const fn = enclosingFunction(parameter);
  const index = fn ? parametersOf(fn).indexOf(parameter) : -1;
  return (fn ? callsOf(trace, fn) : []).flatMap((call) => call.arguments?.[index] ?? []);
}

/** The expressions whose value a holder gets. */
export function sourcesOf(trace: Tracer, holder: Holder): ts.Expression[] {
  const { declaration } = holder;
  if (ts.isParameter(declaration)) return argumentsFor(trace, declaration).filter((it) => !isInTest(it));
  const variable = ts.isBindingElement(declaration) ? declaration.parent.parent : undefined;
  return variable?.initializer ? [variable.initializer] : valuesOf(holder);
}

export function trailOf(subproject: Subproject, { server }: Connection): Trail {
  const trail: Trail = { links: [], expressions: new Set(), origins: [] };
  const enter = (holder: Holder, use?: ts.Node): void => {
    const isKnown = trail.links.some((link) => link.holder === holder);
    trail.links.push({ holder, use });
    if (isKnown) return;
    const imported = importedHolder(subproject.trace, holder.declaration);
    if (imported) enter(imported);
    else for (const source of sourcesOf(subproject.trace, holder)) walk(source);
  };
  const walk = (expression: ts.Node): void => {
    const node = bare(expression);
    if (trail.expressions.has(node)) return;
    trail.expressions.add(node);
    const supply = supplyOf(subproject, node);
    if (supply.kind === 'holder') enter(supply.holder, node);
    else if (supply.kind === 'built') trail.origins.push(node);
    else if (supply.kind === 'part') walk(supply.whole);
    else {
      const returned = bare(supply.returned);
      walk(ts.isBinaryExpression(returned) ? returned.left : returned);
    }
  };
  walk(server);
  return trail;
}

export interface Served extends Connection {
  trail: Trail;
}

/** The connections that share a server, in groups. */
export function byServer(subproject: Subproject, connections: Connection[]): Served[][] {
  let groups: Served[][] = [];
  for (const connection of connections) {
    const served = { ...connection, trail: trailOf(subproject, connection) };
    const holders = new Set(served.trail.links.map(({ holder }) => holder));
    const isRelated = (other: Served): boolean =>
      other.call === served.call || other.trail.links.some(({ holder }) => holders.has(holder));
    const related = groups.filter((group) => group.some(isRelated));
    groups = [...groups.filter((group) => !related.includes(group)), [...related.flat(), served]];
  }
  return groups.filter(([first]) => first && subproject.project.workspace.isTarget(sourceOf(first.call).path));
}

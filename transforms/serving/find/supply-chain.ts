// The way by which a server gets from where it is built to where it is connected.
import { ts } from 'ts-morph';
import type { Subproject } from '../../../src/rule/subproject.js';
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
} from '../../../src/syntax/nodes.js';
import { sourceOf } from '../../../src/syntax/source.js';
import { areExclusive, withoutAwait } from '../../../src/syntax/statements.js';
import {
  exportedTargets,
  follow,
  moduleValue,
  nodesOf,
  type Target,
  type Tracer,
  wholeExport,
} from '../../../src/trace/index.js';
import { type Connection, isInTest, requestScopeOf } from './connections.js';
import {
  callsOf,
  classOf,
  constructionsOf,
  declaredVariable,
  memberVariable,
  type Variable,
  valuesOf,
  variableOf,
} from './variables.js';

/** Where an expression gets its server from. */
export type Supply =
  | { kind: 'variable'; variable: Variable; instance?: ts.Expression }
  /** A member of something that is built along with the server, as in `app.server`. */
  | { kind: 'part'; whole: ts.Expression }
  /** A function that hands out a server which lives outside it. */
  | { kind: 'accessor'; returned: ts.Expression }
  | { kind: 'built' };

export interface SupplyChain {
  /** From the connection backwards. Each use is a reference to its variable. */
  links: { variable: Variable; use?: ts.Node }[];
  /** The expressions on the way, which need no server of their own once there is a factory. */
  expressions: Set<ts.Node>;
  origins: ts.Node[];
}

/** Whether each request, or each session, has its own. */
export function isPerRequest(subproject: Subproject, { owner, declaration }: Variable): boolean {
  if (!owner) return requestScopeOf(subproject, declaration) !== undefined;
  const constructions = constructionsOf(subproject.trace, owner).filter((it) => !isInTest(it));
  return constructions.length > 0 && constructions.every((it) => requestScopeOf(subproject, it));
}

export function supplyOf(subproject: Subproject, expression: ts.Node): Supply {
  const { trace } = subproject;
  const node = withoutAwait(expression);
  const variable = variableOf(node);
  if (variable) return { kind: 'variable', variable };
  const whole = isAccess(node) ? node.expression : ts.isCallExpression(node) ? receiverOf(node) : undefined;
  const owner = whole && classOf(trace, whole);
  const wholeVariable = whole && variableOf(whole);
  const isFresh =
    whole && (wholeVariable ? isPerRequest(subproject, wholeVariable) : ts.isNewExpression(withoutAwait(whole)));
  if (isAccess(node) && (isFresh || trace.sdk(node.expression, 'McpServer')))
    return { kind: 'part', whole: node.expression };
  const member = isAccess(node) && owner ? memberVariable(owner, accessedName(node) ?? '') : undefined;
  if (member && !isFunction(member.declaration)) return { kind: 'variable', variable: member, instance: whole };
  const [fn, another] = member
    ? [member.declaration].filter(isFunction)
    : nodesOf(ts.isCallExpression(node) ? trace.values(node.expression) : [], isFunction);
  const returned = fn && !another ? returnedBy(fn).at(-1) : undefined;
  const inner = returned && withoutAwait(returned);
  const kept = inner && variableOf(ts.isBinaryExpression(inner) ? inner.left : inner);
  if (!returned || !kept || contains(fn as ts.Node, kept.declaration)) return { kind: 'built' };
  return whole && isFresh ? { kind: 'part', whole } : { kind: 'accessor', returned };
}

function variableAt(target: Target | undefined): Variable | undefined {
  if (!target || !('node' in target)) return undefined;
  return ts.isVariableDeclaration(target.node) ? declaredVariable(target.node) : variableOf(target.node);
}

/** The variable of another file that an import, or what `require` gives, stands for. */
export function importedVariable(trace: Tracer, declaration: ts.Node): Variable | undefined {
  if (ts.isImportSpecifier(declaration) || ts.isImportClause(declaration))
    return variableAt(follow(trace, declaration, 'value')[0]);
  const variable = ts.isBindingElement(declaration) ? declaration.parent.parent : declaration;
  const specifier =
    ts.isVariableDeclaration(variable) && variable.initializer && loadedSpecifier(withoutAwait(variable.initializer));
  const module = specifier ? moduleValue(trace, specifier) : undefined;
  if (module?.kind !== 'module' || !module.source) return undefined;
  const [whole] = wholeExport(module.source);
  if (!ts.isBindingElement(declaration)) return whole && variableOf(whole);
  const key = bindingKey(declaration) ?? '';
  const property = whole && ts.isObjectLiteralExpression(whole) ? propertyOf(whole, key) : undefined;
  return property ? variableOf(propertyValue(property)) : variableAt(exportedTargets(trace, module, key, 'value')[0]);
}

/** What the callers give a parameter. */
export function argumentsFor(trace: Tracer, parameter: ts.ParameterDeclaration): ts.Expression[] {
  const fn = enclosingFunction(parameter);
  const index = fn ? parametersOf(fn).indexOf(parameter) : -1;
  return (fn ? callsOf(trace, fn) : []).flatMap((call) => call.arguments?.[index] ?? []);
}

/** The expressions whose value a variable gets. */
export function sourcesOf(trace: Tracer, variable: Variable): ts.Expression[] {
  const { declaration } = variable;
  if (ts.isParameter(declaration)) return argumentsFor(trace, declaration).filter((it) => !isInTest(it));
  const whole = ts.isBindingElement(declaration) ? declaration.parent.parent : undefined;
  return whole?.initializer ? [whole.initializer] : valuesOf(variable);
}

/** Whether a variable gets `value` only on runs of its function that do not get to `use`. */
export function isOtherBranch({ declaration }: Variable, value: ts.Node, use: ts.Node | undefined): boolean {
  return !!use && enclosingFunction(declaration) === enclosingFunction(use) && areExclusive(value, use);
}

export function supplyChainOf(subproject: Subproject, { server }: Connection): SupplyChain {
  const chain: SupplyChain = { links: [], expressions: new Set(), origins: [] };
  const enter = (variable: Variable, use?: ts.Node): void => {
    const isKnown = chain.links.some((link) => link.variable === variable);
    chain.links.push({ variable, use });
    if (isKnown) return;
    const imported = importedVariable(subproject.trace, variable.declaration);
    if (imported) enter(imported);
    else
      for (const source of sourcesOf(subproject.trace, variable))
        if (!isOtherBranch(variable, source, use)) walk(source);
  };
  const walk = (expression: ts.Node): void => {
    const node = withoutAwait(expression);
    if (chain.expressions.has(node)) return;
    chain.expressions.add(node);
    const supply = supplyOf(subproject, node);
    if (supply.kind === 'variable') enter(supply.variable, node);
    else if (supply.kind === 'built') chain.origins.push(node);
    else if (supply.kind === 'part') walk(supply.whole);
    else {
      const returned = withoutAwait(supply.returned);
      walk(ts.isBinaryExpression(returned) ? returned.left : returned);
    }
  };
  walk(server);
  return chain;
}

export interface Served extends Connection {
  chain: SupplyChain;
}

/** The connections that share a server, in groups. */
export function byServer(subproject: Subproject, connections: Connection[]): Served[][] {
  let groups: Served[][] = [];
  for (const connection of connections) {
    const served = { ...connection, chain: supplyChainOf(subproject, connection) };
    const variables = new Set(served.chain.links.map(({ variable }) => variable));
    const isRelated = (other: Served): boolean =>
      other.call === served.call || other.chain.links.some(({ variable }) => variables.has(variable));
    const related = groups.filter((group) => group.some(isRelated));
    groups = [...groups.filter((group) => !related.includes(group)), [...related.flat(), served]];
  }
  return groups.filter(([first]) => first && subproject.project.workspace.isTarget(sourceOf(first.call).path));
}

// Turns each variable on the way of a server into a function that builds a new one.
import { ts } from 'ts-morph';
import type { Part } from '../../../src/edit/edits.js';
import { type Code, quoteAt } from '../../../src/edit/statements.js';
import {
  bindingKey,
  contains,
  enclosingFunction,
  isAccess,
  isFunction,
  isOperation,
  returnedBy,
  unwrap,
} from '../../../src/syntax/nodes.js';
import { sourceOf } from '../../../src/syntax/source.js';
import { isWithin, withoutAwait } from '../../../src/syntax/statements.js';
import { nodesOf } from '../../../src/trace/index.js';
import { Audit } from '../audit/audit.js';
import type { Lifetime } from '../audit/soundness.js';
import { isInTest } from '../find/connections.js';
import { argumentsFor, importedVariable, type SupplyChain, sourcesOf, supplyOf } from '../find/supply-chain.js';
import { callsOf, declaredVariable, type Variable, valuesOf, variableOf } from '../find/variables.js';
import { firstHidden, freeNamesOf, type Place } from '../rewrite/declare.js';
import { Refusal } from '../rewrite/refusal.js';
import type { Rewrite } from '../rewrite/rewrite.js';
import { importFactory } from './exported-server.js';
import { extractFactory } from './extract-factory.js';
import { liftArguments, liftOut } from './lift.js';
import { USED_ELSEWHERE } from './setup.js';
import { passFactoryToSiblings } from './siblings.js';
import { startUpCallOf } from './started-later.js';

export const FACTORY_NAMES = ['createServer', 'createMcpServer', 'buildServer'];

export interface Factory {
  /** An expression that builds a server, with no `await` before it. */
  call: Code;
  /** The name of a function that takes nothing, if `call` only calls it. */
  name?: string;
  isAsync: boolean;
  /** The names that `call` reads. */
  reads: ts.Node[];
  /** Whether `call` has edits inside, which are made only if its statement moves. */
  isEdited?: boolean;
  /** Where its function is declared, if that is new. */
  place?: Place;
  /** The part of the file in which its name can be used. */
  scope?: ts.Node;
}

export function namedFactory(name: string, isAsync: boolean, place?: Place): Factory {
  const scope = place?.item.parent;
  return { call: () => [`${name}()`], name: name.includes('.') ? undefined : name, isAsync, reads: [], place, scope };
}

/** An expression that builds a server, as a factory. */
export function quotedFactory(rewrite: Rewrite, node: ts.Node, isAsync: boolean): Factory {
  const layout = rewrite.layoutOf(node);
  const callee = ts.isCallExpression(node) && node.arguments.length === 0 ? node.expression : undefined;
  const functions =
    callee && ts.isIdentifier(callee) ? nodesOf(rewrite.subproject.trace.values(callee), isFunction) : [];
  // The SDK passes an argument, which an optional parameter would take for its own.
  const name =
    functions.length > 0 && functions.every((fn) => fn.parameters.length === 0) ? callee?.getText() : undefined;
  return { call: (indent) => [quoteAt(node, indent, layout)], name, isAsync, reads: freeNamesOf([node]) };
}

/** Whether code inside `scope` can call the factory. */
export function reaches(rewrite: Rewrite, factory: Factory, scope: ts.Node): boolean {
  return !firstHidden(rewrite, factory.reads, scope) && (!factory.scope || contains(factory.scope, scope));
}

/** The factory as a function value. */
export function asFunction({ call, name, reads, isEdited }: Factory, indent: string): Part[] {
  if (name) return [name];
  const parts = call(indent);
  const hasAwait = parts.some((part) =>
    typeof part === 'string'
      ? /\bawait /.test(part)
      : !isEdited && reads[0] && /\bawait\b/.test(textOf(reads[0], part)),
  );
  return [hasAwait ? 'async () => ' : '() => ', ...parts];
}

function textOf(inFile: ts.Node, part: Exclude<Part, string>): string {
  return 'kind' in part ? part.getText() : sourceOf(inFile).text.slice(part.start, part.end);
}

/** An expression whose value is a new server. */
export function awaited({ call, isAsync }: Factory, indent: string): Part[] {
  return [isAsync ? 'await ' : '', ...call(indent)];
}

export function withSuffix(factory: Factory, suffix: Part): Factory {
  const call: Code = (indent) => [
    ...(factory.isAsync ? ['(', ...awaited(factory, indent), ')'] : factory.call(indent)),
    suffix,
  ];
  return { ...factory, call, name: undefined };
}

/** The `this.server = server` by which a constructor keeps its parameter. The methods then need the factory kept too. */
function storeInConstructor({ declaration, references, owner }: Variable): ts.Node | undefined {
  if (owner || !ts.isConstructorDeclaration(declaration.parent)) return undefined;
  const { body } = declaration.parent;
  const isStored = ({ parent }: ts.Node): boolean =>
    isOperation(parent, ts.SyntaxKind.EqualsToken) && !!variableOf(parent.left)?.owner && parent.parent.parent === body;
  return references.find(isStored)?.parent.parent;
}

interface FactoryOptions {
  /** Those of the connections that stay as they are. */
  sparedChains?: SupplyChain[];
  /** Where the factory goes, for a server that is now built within a request. */
  outside?: Place;
  /** How long the server lives now, if longer than that. */
  lifetime?: Lifetime;
}

export class Factories {
  readonly audit: Audit;
  readonly outside?: Place;
  private readonly lifetime?: Lifetime;
  /** The calls that closed the server, outside its set-up. */
  readonly closes: ts.CallExpression[] = [];
  /** Expressions that need no server of their own any more. */
  readonly consumed: Set<ts.Node>;
  readonly variables: Set<Variable>;
  /** Those on the way to connections that stay as they are. */
  readonly spared: Set<ts.Node>;
  private readonly lifted: ts.Node[] = [];
  private readonly known = new Map<Variable, Factory>();

  constructor(
    readonly rewrite: Rewrite,
    chains: SupplyChain[],
    { sparedChains = [], outside, lifetime }: FactoryOptions,
  ) {
    this.outside = outside;
    this.lifetime = lifetime;
    this.audit = new Audit(rewrite.subproject.trace, (node) => rewrite.isGone(node) || isWithin(node, this.lifted));
    this.consumed = new Set(chains.flatMap(({ expressions }) => [...expressions]));
    this.variables = new Set(chains.flatMap(({ links }) => links.map(({ variable }) => variable)));
    this.spared = new Set(
      sparedChains.flatMap(({ expressions }) => [...expressions]).filter((it) => !this.consumed.has(it)),
    );
  }

  /** A factory for the server that `expression` gives. */
  at(expression: ts.Node): Factory {
    const { subproject } = this.rewrite;
    const node = withoutAwait(expression);
    const supply = supplyOf(subproject, node);
    if (supply.kind === 'part') return withSuffix(this.at(supply.whole), { start: supply.whole.end, end: node.end });
    const started =
      supply.kind === 'variable' &&
      this.lifetime === 'process' &&
      startUpCallOf(subproject, supply.variable, this.consumed);
    if (started) {
      this.assertFresh(started);
      this.audit.run(started);
      return quotedFactory(this.rewrite, started, true);
    }
    if (supply.kind === 'variable') {
      const factory = this.of(supply.variable);
      const { instance } = supply;
      if (!instance) return factory;
      const member = factory.call('').join('').replace(/^this/, '');
      return { call: () => [instance, member], isAsync: factory.isAsync, reads: freeNamesOf([instance]) };
    }
    const factory = quotedFactory(this.rewrite, node, ts.isAwaitExpression(unwrap(expression)));
    if (supply.kind === 'accessor') {
      this.openAccessor(supply.returned);
      return factory;
    }
    this.assertFresh(node);
    const { rewrite, lifetime } = this;
    const named = lifetime ? liftArguments(rewrite, node, lifetime) : [];
    this.lifted.push(...named, ...(lifetime ? liftOut(rewrite, node, lifetime) : []));
    this.audit.run(node);
    return { ...factory, isEdited: named.length > 0 };
  }

  /** Follows a statement of the set-up. State and start-up work in a function that it calls move out of that. */
  auditSetup(statement: ts.Node): void {
    const call = ts.isExpressionStatement(statement) ? withoutAwait(statement.expression) : undefined;
    if (call && this.lifetime === 'process') this.lifted.push(...liftOut(this.rewrite, call, this.lifetime));
    this.audit.run(statement);
  }

  /** Makes a function that handed out the one server build a new one. */
  private openAccessor(returned: ts.Expression): void {
    const { trace } = this.rewrite.subproject;
    const fn = enclosingFunction(returned);
    const uses = !fn ? [] : ts.isGetAccessor(fn) ? trace.uses(fn).filter(isAccess) : callsOf(trace, fn);
    const other = uses.find((use) => !this.consumed.has(use) && !isInTest(use));
    if (other || !variableOf(returned)) throw new Refusal(other ?? returned, 'no-factory', USED_ELSEWHERE);
    const factory = this.at(returned);
    if (factory.isAsync)
      throw new Refusal(returned, 'no-factory', 'The set-up of the server awaits, and this function cannot');
    this.rewrite.replace(returned, ...factory.call(this.rewrite.layoutOf(returned).indentAt(returned)));
  }

  private assertFresh(expression: ts.Node, within?: ts.Node, depth = 0): void {
    const node = withoutAwait(expression);
    if (ts.isNewExpression(node)) return;
    const variable = within && variableOf(node);
    const isLocal = variable && contains(within, variable.declaration) && !ts.isParameter(variable.declaration);
    const functions = ts.isCallExpression(node)
      ? nodesOf(this.rewrite.subproject.trace.values(node.expression), isFunction)
      : [];
    const next: [ts.Node, ts.Node | undefined][] = isLocal
      ? sourcesOf(this.rewrite.subproject.trace, variable).map((value) => [value, within])
      : functions.flatMap((fn) => returnedBy(fn).map((value): [ts.Node, ts.Node] => [value, fn]));
    if (within && isAccess(node) && !variable) next.push([node.expression, within]);
    if (within && ts.isObjectLiteralExpression(node)) return;
    if (next.length === 0 || depth > 8)
      throw new Refusal(node, 'no-factory', 'mcp-migrate cannot tell whether this returns a new server each time');
    for (const [value, scope] of next) this.assertFresh(value, scope, depth + 1);
  }

  private of(variable: Variable): Factory {
    let factory = this.known.get(variable);
    if (!factory) {
      factory = this.convert(variable);
      this.known.set(variable, factory);
    }
    return factory;
  }

  private convert(variable: Variable): Factory {
    const { rewrite } = this;
    const { declaration } = variable;
    const imported = importedVariable(rewrite.subproject.trace, declaration);
    if (imported) {
      const { name, isAsync } = this.of(imported);
      const local = importFactory(rewrite, declaration, name as string, FACTORY_NAMES);
      return extractFactory(this, variable, namedFactory(local, isAsync));
    }
    if (ts.isParameter(declaration)) return extractFactory(this, variable, this.takeFactory(variable, declaration));
    const [value, another] = sourcesOf(rewrite.subproject.trace, variable);
    if (!value || another)
      throw new Refusal(another ?? declaration, 'no-factory', 'The server does not come from one place');
    if (!ts.isBindingElement(declaration)) return extractFactory(this, variable, this.at(value), value);
    const sibling = declaration.parent.elements.find(
      (it) =>
        it !== declaration &&
        ts.isBindingElement(it) &&
        declaredVariable(it)?.references.some((use) => !rewrite.isGone(use)),
    );
    const key = ts.isObjectBindingPattern(declaration.parent) ? bindingKey(declaration) : undefined;
    if (sibling || !key)
      throw new Refusal(
        sibling ?? declaration,
        'no-factory',
        'This is made along with the server, and used outside it',
      );
    return extractFactory(this, variable, withSuffix(this.at(value), `.${key}`), value);
  }

  /** Makes a parameter take a factory in place of a server. */
  private takeFactory(variable: Variable, parameter: ts.ParameterDeclaration): Factory {
    const { rewrite } = this;
    const given = argumentsFor(rewrite.subproject.trace, parameter);
    const obstacle = given.find(isInTest) ?? valuesOf(variable)[0] ?? (given.length === 0 ? parameter : undefined);
    if (obstacle)
      throw new Refusal(
        obstacle,
        'no-factory',
        'The server comes from a caller that cannot be changed to pass a factory',
      );
    const factories = given.map((argument) => {
      const factory = this.at(argument);
      rewrite.replace(argument, ...asFunction(factory, rewrite.layoutOf(argument).indentAt(argument)));
      return factory;
    });
    const isAsync = factories.some((it) => it.isAsync);
    const stored = storeInConstructor(variable);
    const owner = stored ? parameter.parent.parent : variable.owner;
    const name = rewrite.name(owner ?? parameter.parent, ...FACTORY_NAMES);
    const { source, layout } = rewrite.fileOf(parameter);
    rewrite.replace(parameter.name, stored && source.isTypeScript ? 'private readonly ' : '', name);
    if (stored && !source.isTypeScript)
      rewrite.add('before', stored, { code: () => [layout.code(`this.${name} = ${name};`)] });
    if (parameter.type)
      rewrite.replace(parameter.type, isAsync ? '() => Promise<' : '() => ', parameter.type, isAsync ? '>' : '');
    const isField = stored || variable.references.some((it) => isAccess(unwrap(it)));
    passFactoryToSiblings(rewrite, parameter, isAsync, this.variables);
    return {
      ...namedFactory(isField ? `this.${name}` : name, isAsync),
      scope: isField ? owner : parameter.parent,
    };
  }
}

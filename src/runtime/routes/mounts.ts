// Where a router is mounted, in the manner of Express, Hono, Koa or Fastify.
import { posix } from 'node:path';
import { ts } from 'ts-morph';
import {
  accessedName,
  functionReturning,
  isAccess,
  isFunction,
  isInvocation,
  methodName,
  propertyOf,
  propertyValue,
  receiverOf,
  unwrap,
} from '../../syntax/nodes.js';
import type { Program } from '../program.js';
import { argumentsFor, usesOfHolder } from './flow.js';
import type { PathValues } from './path-values.js';

const DEEPEST = 12;
const MOUNTING = ['use', 'route', 'mount', 'register'];

/** Stands for a part of a path that the source does not spell out. */
export const UNKNOWN = '\0';

export function joinPaths(heads: string[], tails: string[]): string[] {
  return heads.flatMap((head) => tails.map((tail) => posix.join('/', head, tail).replace(/(?<=.)\/$/, '')));
}

export function optionIn(node: ts.Node | undefined, keys: string[]): ts.Node | undefined {
  const options = node && unwrap(node);
  if (!options || !ts.isObjectLiteralExpression(options)) return undefined;
  return keys.flatMap((key) => propertyOf(options, key) ?? []).map(propertyValue)[0];
}

export class Mounts {
  constructor(
    private readonly program: Program,
    private readonly values: PathValues,
  ) {}

  pathsIn(node: ts.Node | undefined): string[] {
    const paths = this.values.of(node);
    return paths.length > 0 ? paths : [node ? UNKNOWN : ''];
  }

  /** The path that `use` or `mount` is given before its handlers, if it is given one. */
  leadingPath({ arguments: [first, second] }: ts.CallExpression): string[] {
    if (!first || !second) return [''];
    const isMiddleware = (node: ts.Node): boolean => isFunction(node) || ts.isCallExpression(node);
    const declared = ts.isIdentifier(first) ? this.program.declarationsOf(first) : [];
    const values = [first, ...declared.map((it) => (it as ts.VariableDeclaration).initializer ?? it)];
    return values.some(isMiddleware) ? [''] : this.pathsIn(first);
  }

  /** What comes before the paths that are registered on `router`. */
  prefixesOf(router: ts.Node | undefined, depth = 0): string[] {
    if (!router || depth > DEEPEST) return [''];
    const node = unwrap(router);
    if (isInvocation(node)) {
      const [first, second] = node.arguments ?? [];
      const narrows = ['route', 'basePath'].includes(methodName(node) ?? '') && !second;
      const own = this.pathsIn(narrows ? first : optionIn(first, ['prefix']));
      const inner = ts.isCallExpression(node) ? receiverOf(node) : undefined;
      const isChained = inner && (narrows || isInvocation(unwrap(inner)) || methodName(node) !== 'Router');
      return joinPaths(isChained ? this.prefixesOf(inner, depth + 1) : this.mountsOf(node, depth), own);
    }
    const declarations = ts.isIdentifier(node)
      ? this.program.declarationsOf(node)
      : this.program.members(accessedName(node) ?? '');
    const found = declarations.flatMap((declaration) => {
      if (!ts.isParameter(declaration)) {
        const { initializer } = declaration as ts.VariableDeclaration;
        return initializer ? this.prefixesOf(initializer, depth + 1) : [];
      }
      const passed = argumentsFor(this.program, declaration).flatMap((it) => this.prefixesOf(it, depth + 1));
      return passed.length > 0 ? passed : this.mountsOf(declaration.parent, depth);
    });
    return found.length > 0 ? [...new Set(found)] : [''];
  }

  private mountsOf(router: ts.Node, depth: number): string[] {
    const found = this.mountingCalls(router, new Set()).flatMap((call) => {
      const isPlugin = methodName(call) === 'register';
      const own = isPlugin ? this.pathsIn(optionIn(call.arguments[1], ['prefix'])) : this.leadingPath(call);
      return joinPaths(this.prefixesOf(receiverOf(call), depth + 1), own);
    });
    return found.length > 0 ? found : [''];
  }

  private mountingCalls(node: ts.Node, seen: Set<ts.Node>): ts.CallExpression[] {
    if (seen.has(node)) return [];
    seen.add(node);
    const { parent } = node;
    if (ts.isCallExpression(parent) && parent.expression !== node)
      return MOUNTING.includes(methodName(parent) ?? '') ? [parent] : [];
    const goesOn =
      unwrap(parent) === unwrap(node) ||
      ts.isAwaitExpression(parent) ||
      ts.isCallExpression(parent) ||
      isAccess(parent);
    const next = usesOfHolder(this.program, node) ?? (goesOn ? parent : (functionReturning(node) ?? []));
    return [next].flat().flatMap((it) => this.mountingCalls(it, seen));
  }
}

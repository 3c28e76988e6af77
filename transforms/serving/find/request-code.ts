// The code that a request passes on its way to a server, and the code that the server then runs.
import { ts } from 'ts-morph';
import type { Subproject } from '../../../src/rule/subproject.js';
import {
  accessedName,
  type FunctionNode,
  isAccess,
  isFunction,
  isInvocation,
  receiverOf,
  stringOf,
} from '../../../src/syntax/nodes.js';
import { isReference } from '../../../src/syntax/scope.js';
import { isTestPath, type Source, sourceOf } from '../../../src/syntax/source.js';
import { calleeName, isWithin, nodesIn, withoutAwait } from '../../../src/syntax/statements.js';
import { nodesOf, type Tracer } from '../../../src/trace/index.js';
import { closure } from '../../../src/workspace/import-graph.js';
import { isInTest, isServer, requestScopeOf } from './connections.js';
import { type Served, sourcesOf } from './supply-chain.js';
import { variableOf } from './variables.js';

/** The calls by which frameworks take code that runs for POST requests. */
const MOUNTS =
  /^(use|all|post|route|addHook|addRoute|register|pre|ext|guard|derive|on(Request|BeforeHandle)|create(Secure)?Server|serve)$/;
const LOADS_BY_NAME = /\b(import|require)\(\s*[^'"\s]|autoload/;
const FRAMEWORK_MIDDLEWARE = /(^|\/)(_?middleware|proxy|hooks\.server)(\.\w+$|\/)/;

/** These files, those that they import, and those that may be loaded with no import that we can follow. */
export function filesBehind({ project, documents }: Subproject, starts: Iterable<string>): string[] {
  const below = (paths: Iterable<string>): string[] =>
    [...closure(paths, (path) => project.graph.importsOf(path))].filter((path) => !isTestPath(path));
  const imported = below(starts);
  const loadsByName = imported.some((path) => LOADS_BY_NAME.test(project.workspace.read(path)?.text ?? ''));
  const unimported = documents.filter(
    ({ path, text }) =>
      (loadsByName || FRAMEWORK_MIDDLEWARE.test(path)) &&
      /\bexports?\b/.test(text) &&
      !text.includes('ServerTransport') &&
      project.graph.importersOf(path).every(isTestPath),
  );
  return below([...imported, ...unimported.map(({ path }) => path)]);
}

/** Those of `paths` whose text matches, parsed. */
export function sourcesWith({ project }: Subproject, paths: string[], pattern: RegExp): Source[] {
  return paths.flatMap(
    (path) => (pattern.test(project.workspace.read(path)?.text ?? '') && project.source(path)) || [],
  );
}

/** The places in `paths` that have `word` as a name or a string. */
export function mentionsOf({ project }: Subproject, paths: string[], word: string): ts.Node[] {
  return paths.flatMap(
    (path) => (project.workspace.read(path)?.text.includes(word) && project.source(path)?.named(word)) || [],
  );
}

/** The functions and classes of the project that `roots` have in them, call or hand on, and so on from those. */
export function reachableFrom(trace: Tracer, roots: ts.Node[], isSkipped = (_: ts.Node): boolean => false): ts.Node[] {
  const found = new Set<ts.Node>();
  const take = (node: ts.Node): void => {
    if (found.has(node) || isInTest(node)) return;
    found.add(node);
    ts.forEachChild(node, visit);
  };
  const visit = (node: ts.Node): void => {
    if (ts.isTypeNode(node) || isSkipped(node)) return;
    const isGiven =
      isInvocation(node.parent) || ts.isObjectLiteralElement(node.parent) || ts.isArrayLiteralExpression(node.parent);
    const values = isGiven && (isReference(node) || isAccess(node) || isInvocation(node)) ? trace.values(node) : [];
    const lists = nodesOf(values, ts.isArrayLiteralExpression);
    for (const it of [...nodesOf(values, isFunction), ...nodesOf(values, ts.isClassLike), ...lists]) take(it);
    if (isFunction(node)) take(node);
    else ts.forEachChild(node, visit);
  };
  for (const root of roots) visit(root);
  return [...found].filter((it) => !ts.isArrayLiteralExpression(it));
}

export class RequestCode {
  /** The file of the route, those above it up to the entry, and all that these import. */
  readonly paths: string[];
  /** The route, the middleware that may stand before it, and what they call, short of the server. */
  readonly functions: ts.Node[];
  /** The routes of other paths and of other HTTP methods. */
  readonly elsewhere: ts.Node[] = [];

  constructor(subproject: Subproject, served: Served) {
    const { project, trace } = subproject;
    const own = [served.call, served.creation].map((it) => sourceOf(it).path);
    const above = [...closure(own, (path) => project.graph.importersOf(path).filter((it) => !isTestPath(it)))];
    this.paths = filesBehind(subproject, above);

    const route = requestScopeOf(subproject, served.call);
    const calls = sourcesWith(
      subproject,
      this.paths,
      /\.(use|all|post|route|addHook|register|pre|ext|guard|derive|on\w+)\(|[sS]erver?\(/,
    )
      .flatMap(({ tree }) => nodesIn(tree))
      .filter(ts.isCallExpression)
      .filter(
        (call) =>
          MOUNTS.test(calleeName(call)) &&
          call.expression.getText() !== 'Promise.all' &&
          nodesOf(trace.values(call.expression), isFunction).length === 0,
      );
    const handed = route ? trace.uses(route) : [];
    const mount = calls.find((call) => handed.some((use) => use.parent === call));
    const pathOf = (call: ts.CallExpression | undefined): string | undefined =>
      call && /^(post|all)$/.test(calleeName(call))
        ? /^[\w/.-]+$/.exec(stringOf(call.arguments[0]) ?? '')?.[0]
        : undefined;
    const isElsewhere = (call: ts.CallExpression): boolean =>
      mount !== undefined &&
      receiverOf(call)?.getText() === receiverOf(mount)?.getText() &&
      new Set([pathOf(call) ?? pathOf(mount), pathOf(mount) ?? pathOf(call)]).size > 1;
    this.elsewhere.push(...calls.filter(isElsewhere).flatMap((call) => call.arguments.filter(isFunction)));

    const belongsToServer = (node: ts.Node): boolean =>
      served.chain.origins.includes(node) ||
      (isInvocation(node) &&
        [node, ...(ts.isCallExpression(node) ? [receiverOf(node) ?? node] : [])].some((it) => isServer(trace, it))) ||
      (isInvocation(node) &&
        !isWithin(served.call, nodesOf(trace.values(node.expression), isFunction)) &&
        (node.arguments ?? []).some((it) => isServer(trace, it)));
    const mounted = calls.filter((call) => !isElsewhere(call)).flatMap((call) => [...call.arguments]);
    const ofFramework = sourcesWith(
      subproject,
      this.paths.filter((it) => FRAMEWORK_MIDDLEWARE.test(it) && project.graph.importersOf(it).every(isTestPath)),
      /./,
    ).flatMap(({ tree }) => nodesIn(tree).filter(isFunction));
    this.functions = reachableFrom(trace, [...(route ? [route] : []), ...mounted, ...ofFramework], belongsToServer);
  }

  has(node: ts.Node): boolean {
    return isWithin(node, this.functions);
  }
}

/** Whether an expression is what a framework hands a route, such as `req`, `res` or `c.req.raw`, and not the body. */
export function isFromFramework(trace: Tracer, expression: ts.Node, depth = 0): boolean {
  const node = withoutAwait(expression);
  if (isAccess(node) && /^(req|res|raw|request|response)$/.test(accessedName(node) ?? ''))
    return isFromFramework(trace, node.expression, depth);
  const variable = ts.isIdentifier(node) ? variableOf(node) : undefined;
  if (!variable || depth > 6) return false;
  const { declaration } = variable;
  if (ts.isBindingElement(declaration))
    return /^(req|res|raw|request|response)$/.test((declaration.propertyName ?? declaration.name).getText());
  const sources = sourcesOf(trace, variable);
  if (sources.length > 0) return sources.every((it) => isFromFramework(trace, it, depth + 1));
  const fn = declaration.parent as FunctionNode;
  const isOfList =
    ts.isCallExpression(fn.parent) && /^(some|every|map|filter|find|forEach|then)$/.test(calleeName(fn.parent));
  return ts.isParameter(declaration) && !isOfList;
}

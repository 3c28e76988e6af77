// Where the servers that a project makes with v1 leave our sight.
import { ts } from 'ts-morph';
import type { Subproject } from '../../src/rule/subproject.js';
import { accessedName, accessOn, descendants, isFunction, parametersOf } from '../../src/syntax/nodes.js';
import { referencesTo } from '../../src/syntax/scope.js';
import { isTestPath, type Source } from '../../src/syntax/source.js';
import { asSdk, type Escape, nodesOf, type Tracer } from '../../src/trace/index.js';
import { routeHandlersIn } from '../project/upgrades/route-handlers.js';

function creationsIn(trace: Tracer, source: Source): ts.Node[] {
  const isServer = (node: ts.Node): boolean =>
    trace.shallow(node).some((value) => asSdk(trace, value).some(({ path, v1 }) => v1 && /^(Mcp)?Server$/.test(path)));
  const names = ['McpServer', 'Server'].flatMap((name) => source.named(name));
  const aliases = names.flatMap(({ parent }) =>
    ts.isImportSpecifier(parent) && parent.propertyName ? referencesTo(parent) : [],
  );
  const parents = [...names, ...aliases].map((name) =>
    ts.isPropertyAccessExpression(name.parent) ? name.parent.parent : name.parent,
  );
  const subclasses = parents.flatMap((it) =>
    ts.isExpressionWithTypeArguments(it) && ts.isClassLike(it.parent.parent) ? it.parent.parent : [],
  );
  const ofSubclasses = subclasses.flatMap((it) => [
    ...trace.uses(it).flatMap(({ parent }) => (ts.isNewExpression(parent) ? parent : [])),
    ...descendants(it, (node): node is ts.Node => node.kind === ts.SyntaxKind.ThisKeyword && !accessOn(node)),
  ]);
  const handedOut = routeHandlersIn(trace, source)
    .flatMap(({ arguments: [setup] }) => nodesOf(setup ? trace.values(setup) : [], isFunction))
    .flatMap((fn) => parametersOf(fn).slice(0, 1))
    .flatMap(referencesTo);
  return [...parents.filter(ts.isNewExpression), ...ofSubclasses, ...handedOut].filter(isServer);
}

export function serverEscapes({ siblings, trace }: Subproject): Escape[] {
  const sources = siblings.flatMap((it) => it.sources).filter(({ path }) => !isTestPath(path));
  const flows = sources.flatMap((source) => creationsIn(trace, source)).map((creation) => trace.flow(creation));
  const inner = flows
    .flatMap(({ uses }) => uses.flatMap((use) => accessOn(use) ?? []))
    .filter((it) => accessedName(it) === 'server');
  const escapes = [...flows, ...inner.map((access) => trace.flow(access))].flatMap((flow) => flow.escapes);
  return [...new Map(escapes.map((it) => [it.call ?? it.at, it])).values()];
}

// Gives each request a server of its own, and a transport too where it had none.
import { ts } from 'ts-morph';
import { type Code, quoteAt } from '../../../src/edit/statements.js';
import {
  accessedName,
  accessOn,
  callOf,
  contains,
  enclosingFunction,
  isAccess,
  isCondition,
  isOperation,
  methodName,
} from '../../../src/syntax/nodes.js';
import { ancestorsOf, itemIn, itemOf, itemsOf, withAwait } from '../../../src/syntax/statements.js';
import { requestScopeOf } from '../find/connections.js';
import { type Served, supplyOf } from '../find/supply-chain.js';
import { isExported, outsideReferences, readsOf, valuesOf, variableGiven, variableOf } from '../find/variables.js';
import { declareFunction, firstHidden, freeNamesOf, memberPlace, type Place } from '../rewrite/declare.js';
import { replacePromise } from '../rewrite/promises.js';
import { Refusal } from '../rewrite/refusal.js';
import { awaited, type Factories, reaches } from './factories.js';

export const OUT_OF_REACH = 'The server is set up where the route could not reach its factory';

/** The other uses of the shared server in the same route, which mean the server of this request. */
export function companionsOf(shared: ts.Node): ts.Node[] {
  const fn = enclosingFunction(shared) as ts.Node;
  const variable = variableOf(shared);
  return (variable ? readsOf(variable) : []).filter((it) => it !== shared && contains(fn, it) && !isCondition(it));
}

export function buildServerAt(factories: Factories, shared: ts.Node): void {
  const { rewrite } = factories;
  const factory = factories.at(shared);
  if (supplyOf(rewrite.subproject, shared).kind === 'accessor') return;
  if (!reaches(rewrite, factory, shared)) throw new Refusal(shared, 'no-factory', OUT_OF_REACH);
  const fn = enclosingFunction(shared);
  if (factory.isAsync && !fn?.modifiers?.some(({ kind }) => kind === ts.SyntaxKind.AsyncKeyword))
    throw new Refusal(shared, 'no-factory', 'The set-up of the server awaits, and this function cannot');
  const layout = rewrite.layoutOf(shared);
  const uses = [shared, ...companionsOf(shared)].sort((a, b) => a.pos - b.pos);
  const list = ancestorsOf(shared).find((it) => itemsOf(it) && uses.every((use) => contains(it, use)));
  if (!list || !fn || !contains(fn, list) || (uses.length === 1 && !accessOn(shared))) {
    const [open, close] = factory.isAsync && accessOn(shared) ? ['(', ')'] : ['', ''];
    if (uses.length > 1) throw new Refusal(shared, 'no-factory', OUT_OF_REACH);
    rewrite.replace(shared, open, ...awaited(factory, layout.indentAt(shared)), close);
    return;
  }
  // A test of whether the shared server is ready still means that one.
  const isTested = variableOf(shared)?.references.some((it) => contains(list, it) && !uses.includes(it));
  const isRenamed = isAccess(shared) || isTested;
  const name = isRenamed ? rewrite.name(fn, 'server', 'mcpServer') : shared.getText();
  if (isRenamed) for (const use of uses) rewrite.replace(use, name);
  rewrite.add('before', itemIn(list, uses[0] as ts.Node) as ts.Node, {
    code: (indent) => [`const ${name} = `, ...awaited(factory, indent), layout.semicolon],
  });
}

/** Whether this is `current = transport`, where `current` is only ever tested and closed. */
function isKeptForShutdown({ parent }: ts.Node): boolean {
  const isCopy = isOperation(parent, ts.SyntaxKind.EqualsToken) && ts.isExpressionStatement(parent.parent);
  const copy = isCopy ? variableOf(parent.left) : undefined;
  if (!copy || isExported(copy) || copy.owner) return false;
  const others = valuesOf(copy).filter((value) => value.parent !== parent);
  const followsAnotherValue = (read: ts.Node): boolean =>
    others.some((value) => {
      const list = itemOf(value).parent;
      const isSameCall = enclosingFunction(value) === enclosingFunction(read);
      return isSameCall && value.end <= read.pos && contains(list, read) && !contains(list, parent);
    });
  // With another value besides, as for stdio, the code that closes it keeps its meaning and its types.
  const isOnlyClosed = (read: ts.Node): boolean => {
    const access = accessOn(read);
    return access
      ? accessedName(access) === 'close'
      : isCondition(read) || isOperation(read.parent, ts.SyntaxKind.InKeyword) || followsAnotherValue(read);
  };
  return others.length > 0 && readsOf(copy).every(isOnlyClosed);
}

/** Replaces one transport for all requests with a function that makes a server and a transport for each. */
export function serveEachRequest(factories: Factories, { creation, call, server, kind }: Served): void {
  const { rewrite } = factories;
  const { subproject } = rewrite;
  const variable = variableGiven(creation);
  const making = itemOf(creation);
  if (!variable || valuesOf(variable).length > 1 || requestScopeOf(subproject, creation) || isExported(variable))
    throw new Refusal(creation, 'no-factory', 'The transport is kept in a way that mcp-migrate cannot follow');
  const calls = new Map<string | undefined, ts.CallExpression[]>();
  for (const reference of [...readsOf(variable), ...outsideReferences(subproject.trace, variable)]) {
    if (withAwait(reference).parent === call) continue;
    if (isKeptForShutdown(reference)) {
      rewrite.drop(itemOf(reference));
      continue;
    }
    const access = accessOn(reference);
    const use = access && callOf(access);
    const name = use && methodName(use);
    if (!use || (name !== 'handleRequest' && name !== 'close') || !variable.references.includes(reference))
      throw new Refusal(reference, 'no-factory', 'The transport is used for more than handling requests');
    calls.set(name, [...(calls.get(name) ?? []), use]);
  }
  const handled = calls.get('handleRequest') ?? [];
  for (const close of calls.get('close') ?? []) replacePromise(rewrite, close);
  const declared = itemOf(variable.declaration);
  for (const item of [making, declared]) rewrite.drop(item);
  replacePromise(rewrite, call);

  const factory = factories.at(server);
  const file = rewrite.fileOf(creation);
  const { layout } = file;
  const places: Place[] = [
    ...(factory.place && factory.place.item.pos > making.pos ? [factory.place] : []),
    ...[making, declared]
      .filter((item) => !ts.isClassLike(item.parent))
      .map((item): Place => ({ item, side: 'after' })),
    ...(variable.owner ? [memberPlace(variable.owner, 'method')] : []),
  ];
  const place = places.find(
    ({ item: { parent } }) =>
      handled.every((it) => contains(parent, it)) &&
      reaches(rewrite, factory, parent) &&
      !firstHidden(rewrite, freeNamesOf([creation]), parent),
  );
  if (!place) throw new Refusal(creation, 'no-factory', OUT_OF_REACH);
  const type = (name: string, from: string): string =>
    file.source.isTypeScript
      ? `: ${from === 'server' ? file.imports.type(name, from) : file.imports.need(from, name, true)}`
      : '';
  const optional = file.typed('?');
  const parameters =
    kind === 'node'
      ? `req${type('IncomingMessage', 'node:http')}, res${type('ServerResponse', 'node:http')}, body${file.typed('?: unknown')}`
      : `request${file.typed(': Request')}, options${optional}${type('HandleRequestOptions', 'server')}`;
  const line =
    (text: string): Code =>
    () => [layout.code(text)];
  const name = declareFunction(rewrite, place, {
    names: ['handleMcpRequest'],
    parameters,
    isAsync: true,
    asConstant: /\bthis\b/.test(server.getText() + creation.getText()),
    body: [
      (indent) => ['const server = ', ...awaited(factory, indent), layout.semicolon],
      (indent) => ['const transport = ', quoteAt(creation, indent, layout), layout.semicolon],
      ...(kind === 'node' ? [line("res.on('close', () => void server.close());")] : []),
      line('await server.connect(transport);'),
      line(
        kind === 'node'
          ? 'await transport.handleRequest(req, res, body);'
          : 'return transport.handleRequest(request, options);',
      ),
    ],
  });
  for (const it of handled) rewrite.replace(it.expression, name);
}

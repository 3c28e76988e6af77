// Replaces the transports of an HTTP route with `createMcpHandler`.
import { ts } from 'ts-morph';
import type { Code } from '../../../src/edit/statements.js';
import { contains, enclosingFunction, isFunction } from '../../../src/syntax/nodes.js';
import { declarationsOf } from '../../../src/syntax/scope.js';
import {
  calleeName,
  isWithin,
  itemOf,
  statementFor,
  statementsOf,
  withoutAwait,
} from '../../../src/syntax/statements.js';
import { type Adaptation, adapted } from '../both-eras/adaptation.js';
import { type Factory, reaches } from '../factory/factories.js';
import { OUT_OF_REACH } from '../factory/per-request.js';
import type { Served } from '../find/supply-chain.js';
import { isExported, variableOfFunction } from '../find/variables.js';
import { declareValue, firstHidden, isInClass, memberPlace, type Place, placesOutside } from '../rewrite/declare.js';
import { Refusal } from '../rewrite/refusal.js';
import type { Rewrite } from '../rewrite/rewrite.js';
import { type Closer, endsEverything, isFinal } from '../rewrite/shutdown.js';
import { HandlerOptions } from './handler-options.js';
import { BookkeepingRemoval } from './remove-bookkeeping.js';
import { isNeverPost } from './session-branches.js';

export class HttpRoute {
  readonly removal: BookkeepingRemoval;
  private readonly options: HandlerOptions;

  constructor(
    private readonly rewrite: Rewrite,
    readonly served: Served,
    private readonly adaptation: Adaptation,
  ) {
    this.options = new HandlerOptions(rewrite, served);
    this.removal = new BookkeepingRemoval(rewrite, served);
    this.options.findErrorLog(this.removal.bookkeeping, (name) => !this.belongsToRequest(name));
    this.removal.sweepAll();
  }

  private belongsToRequest(name: ts.Node): boolean {
    const [declaration] = ts.isIdentifier(name) ? declarationsOf(name) : [];
    return declaration !== undefined && isWithin(declaration, this.removal.routes);
  }

  /** Where a handler for all requests could be declared, best first: where the transports were, or before the route. */
  places(shutdowns: ts.Node[], factory?: Factory): Place[] {
    const { bookkeeping, routes, serving } = this.removal;
    const kept = [
      this.served.creation,
      ...[...bookkeeping.maps, bookkeeping.transport].flatMap((it) => it?.declaration ?? []),
    ];
    const former = kept
      .filter((it) => !isWithin(it, routes) && !(bookkeeping.opener && isWithin(it, [bookkeeping.opener.declaration])))
      .map(itemOf)
      .map(
        (item): Place => (ts.isClassLike(item.parent) ? memberPlace(item.parent, 'field') : { item, side: 'after' }),
      );
    const own = factory?.place && !isInClass(factory.place) ? [factory.place] : [];
    const [route] = [...routes].sort((a, b) => a.pos - b.pos);
    const isAfterFactory = ({ item }: Place): boolean =>
      own.every((it) => it.item.parent !== item.parent || it.item.pos <= item.pos);
    const all = [...former.filter(isAfterFactory), ...own, ...(route ? placesOutside(route) : [])];
    const fitting = all.filter(
      ({ item }) =>
        serving.every((call) => contains(item.parent, call)) &&
        !isWithin(item.parent, routes) &&
        this.hasOptionsAt(item),
    );
    const closable = fitting.filter(({ item }) => shutdowns.every((site) => contains(item.parent, site)));
    return [...closable, ...fitting.filter((it) => !closable.includes(it))];
  }

  private hasOptionsAt(item: ts.Node): boolean {
    const { eagerReads, reads } = this.options;
    return !firstHidden(this.rewrite, reads, item.parent) && eagerReads.every((name) => isReadyAt(name, item));
  }

  /** Declares one handler for all requests. */
  serveAt(place: Place, given: Factory, shutdowns: ts.Node[]): Closer | undefined {
    const { rewrite, options } = this;
    const scope = place.item.parent;
    if (!reaches(rewrite, given, scope)) throw new Refusal(this.served.call, 'no-factory', OUT_OF_REACH);
    const factory = given.reads.every((name) => isReadyAt(name, place.item)) ? given : { ...given, name: undefined };
    const handler = options.handler(adapted(rewrite, this.served.call, factory, this.adaptation));
    const closing = shutdowns.filter((site) => contains(scope, site));
    const isReassigned = closing.some((site) => !isFinal(rewrite.subproject.trace, site));
    const isWeb = this.served.kind === 'web';
    const name =
      isWeb || options.isLong || closing.length > 0
        ? declareValue(rewrite, place, ['mcpHandler'], { value: handler, isReassigned })
        : undefined;
    // A handler that is made anew after a stop has to be looked up for each request.
    const current = rewrite.layoutOf(scope).braces(`fetch: (request, options) => ${name}.fetch(request, options)`);
    const value = isWeb ? undefined : options.adapted(isReassigned ? () => current : name ? () => [name] : handler);
    const callee = value
      ? declareValue(rewrite, place, ['handleMcp'], { value, continues: name !== undefined })
      : `${name}.fetch`;
    for (const call of this.removal.serving)
      if (isWeb || !this.mountDirectly(call, callee, place)) rewrite.replace(call.expression, callee);
    const { semicolon } = rewrite.layoutOf(scope);
    const renewal: Code = (indent) => [`${name} = `, ...handler(indent), semicolon];
    return name ? { call: `${name}.close()`, scope, ...(isReassigned && { renewal }) } : undefined;
  }

  /** Makes a handler within the request, around a server that is built from that request. */
  serveInPlace(factory: Factory): void {
    const { rewrite, options, served, removal } = this;
    const layout = rewrite.layoutOf(served.call);
    for (const call of removal.serving) {
      if (
        reaches(rewrite, factory, call) &&
        !firstHidden(rewrite, options.reads, call) &&
        call.pos >= served.call.pos &&
        contains(enclosingFunction(served.call) as ts.Node, call)
      ) {
        const item = itemOf(call);
        const name = rewrite.name(rewrite.surfaced(item).parent, 'mcpHandler');
        const handler = options.handler(adapted(rewrite, this.served.call, factory, this.adaptation));
        rewrite.add('before', item, { code: (indent) => [`const ${name} = `, ...handler(indent), layout.semicolon] });
        rewrite.replace(
          call.expression,
          ...(served.kind === 'web' ? [`${name}.fetch`] : options.adapted(() => [name])('')),
        );
      } else if (isNeverPost(rewrite.subproject.trace, call)) {
        const allow = layout.braces(`Allow: ${layout.string('POST')}`);
        const response = call.arguments[1];
        const refusal =
          served.kind === 'node' && response
            ? [response, '.writeHead(405, ', ...allow, ').end()']
            : ['new Response(null, ', ...layout.braces('status: 405, headers: ', ...allow), ')'];
        const statement = statementFor(call);
        if (statement) rewrite.swap(statement, ...refusal);
        else rewrite.replace(call, ...(served.kind === 'node' ? ['void '] : []), ...refusal);
      } else throw new Refusal(call, 'no-factory', OUT_OF_REACH);
    }
    const stuck = removal.shutdowns.find((site) => !endsEverything(site));
    if (stuck)
      throw new Refusal(
        stuck,
        'shutdown',
        'This closes the open transports, and each request would have a handler of its own',
        'Close the connections of the HTTP server in its place, and run again.',
      );
  }

  /** A GET or DELETE route that only passes the request on gives way to the handler itself. */
  private mountDirectly(call: ts.CallExpression, callee: string, place: Place): boolean {
    const { rewrite } = this;
    const fn = enclosingFunction(call);
    if (!fn || !isFunction(fn) || callee.includes('.') || ts.isClassLike(fn.parent)) return false;
    const [only, another] = rewrite.remaining(statementsOf(fn.body));
    const texts = (nodes: readonly ts.Node[]): string => nodes.map((it) => it.getText()).join();
    const isAlone = only && !another && ts.isExpressionStatement(only) && withoutAwait(only.expression) === call;
    if (
      !isAlone ||
      call.arguments.length !== 2 ||
      texts(call.arguments) !== texts(fn.parameters.map(({ name }) => name))
    )
      return false;
    const variable = variableOfFunction(fn);
    const mounts = variable?.references ?? [fn];
    const isMount = ({ parent, pos }: ts.Node): boolean =>
      ts.isCallExpression(parent) &&
      parent.arguments.length > 1 &&
      /^(get|delete)$/.test(calleeName(parent)) &&
      pos >= place.item.pos;
    if ((variable && isExported(variable)) || !mounts.every(isMount)) return false;
    for (const mount of mounts) rewrite.replace(mount, callee);
    if (variable) rewrite.drop(itemOf(variable.declaration));
    else rewrite.discardInside(fn);
    return true;
  }
}

/** Whether a name has its value by the time that `item` runs. */
export function isReadyAt(name: ts.Node, item: ts.Node): boolean {
  const [declaration] = ts.isIdentifier(name) ? declarationsOf(name) : [];
  if (!declaration) return !ts.isClassLike(item.parent);
  return !ts.isVariableDeclaration(declaration) || ts.isClassLike(item.parent) || declaration.end <= item.pos;
}

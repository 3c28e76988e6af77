// A route that already builds a server for each request or session.
import { ts } from 'ts-morph';
import { quoteAt } from '../../../src/edit/statements.js';
import { contains } from '../../../src/syntax/nodes.js';
import { declarationsOf } from '../../../src/syntax/scope.js';
import { isWithin, itemOf, nodesIn, rootOf, withoutAwait } from '../../../src/syntax/statements.js';
import type { Tracer } from '../../../src/trace/index.js';
import { Audit } from '../audit/audit.js';
import { isOnlyLogged } from '../audit/logs.js';
import { Factories, type Factory, reaches } from '../factory/factories.js';
import { OUT_OF_REACH } from '../factory/per-request.js';
import { closeCallOn } from '../factory/setup.js';
import { readsOf } from '../find/variables.js';
import { freeNamesOf } from '../rewrite/declare.js';
import { replacePromise } from '../rewrite/promises.js';
import { Refusal } from '../rewrite/refusal.js';
import type { Rewrite } from '../rewrite/rewrite.js';
import { redirectShutdown } from '../rewrite/shutdown.js';
import type { HttpRoute } from './serve-http.js';

/** Follows everything that builds the server, before anything of it is moved. */
export function auditOf(rewrite: Rewrite, { served, removal }: HttpRoute): Audit {
  const { trace } = rewrite.subproject;
  const { chain } = served;
  const uses = chain.links
    .flatMap(({ variable }) => readsOf(variable))
    .filter((it) => !chain.expressions.has(it) && !closeCallOn(trace, it) && !rewrite.isGone(it));
  const isOnRequest = (statement: ts.Node): boolean => {
    const root = ts.isExpressionStatement(statement) ? rootOf(statement.expression) : undefined;
    const [declaration] = root && ts.isIdentifier(root) ? declarationsOf(root) : [];
    return !!declaration && ts.isParameter(declaration) && isWithin(declaration, removal.routes);
  };
  const opening = removal.branches.opening.filter(
    (it) => !rewrite.isGone(it) && !isOnRequest(it) && !removal.serving.some((call) => contains(it, call)),
  );
  const roots = [...chain.origins, ...uses.map(itemOf).filter((it) => !isOnRequest(it)), ...opening];
  const audit = new Audit(trace, (node) => rewrite.isGone(node));
  for (const root of roots) audit.run(root);
  // What the handlers capture of the request that opened the session lived as long as the session did.
  const captured = freeNamesOf(roots).flatMap((name) => (ts.isIdentifier(name) ? declarationsOf(name) : []));
  for (const variable of new Set(captured))
    if (ts.isVariableDeclaration(variable) && isWithin(variable, removal.routes)) audit.own(variable);
  return audit;
}

/** The first of `nodes` that reads the `initialize` request, of which the other requests know nothing. */
export function readsInitializeBody(trace: Tracer, nodes: ts.Node[], serving: ts.CallExpression[]): Refusal[] {
  const bodies = serving.flatMap((call) => call.arguments[2]?.getText() ?? []);
  const read = nodes.find(
    (it) =>
      ((ts.isPropertyAccessExpression(it) && it.name.text === 'clientInfo') ||
        (ts.isExpression(it) && bodies.includes(it.getText()))) &&
      !isWithin(it, serving) &&
      !isOnlyLogged(trace, it) &&
      !(ts.isVariableDeclaration(it.parent) && it.parent.name === it),
  );
  const advice =
    'Read it where it is needed, with `getClientVersion()` or `getClientCapabilities()` of the server, and run again.';
  return read
    ? [new Refusal(read, 'client-info', 'This reads `initialize`, which 2026-07-28 does not send', advice)]
    : [];
}

export function readsOfInitialize(rewrite: Rewrite, { served, removal }: HttpRoute): Refusal[] {
  const nodes = [...removal.branches.opening, ...served.chain.origins]
    .flatMap(nodesIn)
    .filter((it) => !rewrite.isGone(it));
  return readsInitializeBody(rewrite.subproject.trace, nodes, removal.bookkeeping.servingCalls);
}

/** Takes the building of the server out of the route if it needs nothing of the request, and else leaves it there. */
export function serveFromRoute(rewrite: Rewrite, route: HttpRoute, mayHoist: boolean): void {
  const { served, removal } = route;
  const { shutdowns } = removal;
  for (const place of mayHoist ? route.places(shutdowns) : []) {
    const refusal = rewrite.tentatively(() => {
      const factories = new Factories(rewrite, [served.chain], { outside: place });
      const factory = factories.at(served.server);
      if (!reaches(rewrite, factory, place.item.parent)) throw new Refusal(served.call, 'no-factory', OUT_OF_REACH);
      const [inRequest, outside] = [true, false].map((wanted) =>
        factories.closes.filter((it) => isWithin(it, removal.routes) === wanted),
      ) as [ts.CallExpression[], ts.Node[]];
      for (const close of inRequest) replacePromise(rewrite, close);
      const closer = route.serveAt(place, factory, [...shutdowns, ...outside]);
      redirectShutdown(rewrite, new Map([...shutdowns, ...outside].map((site) => [site, [closer]])));
    });
    if (!(refusal instanceof Refusal)) return;
  }
  const server = withoutAwait(served.server);
  const layout = rewrite.layoutOf(server);
  const factory: Factory = {
    call: (indent) => [quoteAt(server, indent, layout)],
    isAsync: false,
    reads: freeNamesOf([server]),
  };
  route.serveInPlace(factory);
}

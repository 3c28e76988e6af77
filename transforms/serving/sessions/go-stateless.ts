// Moves all connections of one server to a handler with no sessions.
import type { ts } from 'ts-morph';
import { contains } from '../../../src/syntax/nodes.js';
import { isWithin } from '../../../src/syntax/statements.js';
import { computedHeaderReads } from '../audit/request-checks.js';
import { sharedWrites } from '../audit/shared-writes.js';
import { lateChanges, objectionsTo } from '../audit/soundness.js';
import { Survey } from '../audit/survey.js';
import { type Adaptation, adaptationFor, adapted, refusalFor } from '../both-eras/adaptation.js';
import { announceOverStdio } from '../both-eras/changes.js';
import { Factories, reaches } from '../factory/factories.js';
import { OUT_OF_REACH } from '../factory/per-request.js';
import { isBuiltForEach } from '../find/sharing.js';
import type { Served } from '../find/supply-chain.js';
import { replacePromise } from '../rewrite/promises.js';
import { Refusal, refuseFor } from '../rewrite/refusal.js';
import type { Rewrite } from '../rewrite/rewrite.js';
import { type Closer, redirectShutdown } from '../rewrite/shutdown.js';
import { removeStdioTransport, serveStdio } from '../stdio/serve-stdio.js';
import { allowNewHeaders } from './cors-headers.js';
import { auditOf, readsOfInitialize, serveFromRoute } from './per-request-serving.js';
import { HttpRoute } from './serve-http.js';

/** Refuses for what the server does that only a session, or a server that lasts, can do. */
function adaptationOf({ subproject }: Rewrite, { features, link }: Survey): Adaptation {
  const needsMore = features.filter(({ kind }) => link === 'sessions' || (link === 'stdio' && kind === 'closeHook'));
  const adaptation = adaptationFor(subproject.trace, features, link);
  // A hook that only clears the sessions goes with them.
  refuseFor([
    ...needsMore.filter(({ kind }) => kind !== 'closeHook' || link === 'stdio').map(refusalFor),
    ...adaptation.refusals.filter(({ cause }) => cause !== 'close-hook'),
  ]);
  return adaptation;
}

/** What still tells sessions apart once their bookkeeping is gone. */
function leftovers(rewrite: Rewrite, survey: Survey, { removal }: HttpRoute): Refusal[] {
  const isGone = (node: ts.Node): boolean =>
    (rewrite.isGone(node) && !isWithin(node, survey.served.chain.origins)) ||
    removal.serving.some((call) => contains(call.expression, node));
  // A route can also keep sessions of its own, around transports that have none.
  const hasSessions = survey.link === 'sessions' || removal.branches.conditions.length > 0;
  const hooks = survey.features.filter(
    ({ kind, at }) => survey.link === 'sessions' && kind === 'closeHook' && !isGone(at),
  );
  return [
    ...survey.relianceOnSessions(isGone, hasSessions),
    ...(hasSessions ? computedHeaderReads(rewrite.subproject, survey.requestCode) : []),
    ...hooks.map(refusalFor),
  ];
}

function convertPerRequest(rewrite: Rewrite, surveys: Survey[], mayHoist: boolean): void {
  for (const survey of surveys) {
    const adaptation = adaptationOf(rewrite, survey);
    const route = new HttpRoute(rewrite, survey.served, adaptation);
    const audit = auditOf(rewrite, route);
    const hasSessions = survey.link === 'sessions' || route.removal.branches.conditions.length > 0;
    const objections = [
      ...(hasSessions
        ? [...objectionsTo(audit, 'session'), ...lateChanges(audit), ...readsOfInitialize(rewrite, route)]
        : []),
      ...sharedWrites(rewrite.subproject, survey.requestCode, audit.roots).filter(({ at }) => !rewrite.isGone(at)),
    ];
    serveFromRoute(rewrite, route, mayHoist);
    route.removal.finish();
    rewrite.dropUnused();
    refuseFor([...objections, ...leftovers(rewrite, survey, route)]);
  }
}

function convertLongLived(rewrite: Rewrite, surveys: Survey[]): void {
  const parts = surveys.map((survey) => {
    const { served } = survey;
    const adaptation = adaptationOf(rewrite, survey);
    return served.kind === 'stdio'
      ? { survey, adaptation, stdio: removeStdioTransport(rewrite, served) }
      : { survey, adaptation, route: new HttpRoute(rewrite, served, adaptation) };
  });
  const routes = parts.flatMap(({ route }) => route ?? []);
  const lifetime = routes.length > 0 ? 'process' : 'stdio';
  const factories = new Factories(
    rewrite,
    surveys.map(({ served }) => served.chain),
    { lifetime },
  );
  const { audit } = factories;
  const built = parts.map((part) => ({ ...part, factory: factories.at(part.survey.served.server) }));
  const objections = [...objectionsTo(audit, lifetime), ...(routes.length > 0 ? lateChanges(audit) : [])];

  const inRequest = factories.closes.filter((call) => routes.some(({ removal }) => isWithin(call, removal.routes)));
  for (const call of inRequest) replacePromise(rewrite, call);
  const shared = factories.closes.filter((call) => !inRequest.includes(call));
  const sites = new Map<ts.Node, (Closer | undefined)[]>();
  for (const { survey, adaptation, route, stdio, factory } of built) {
    const { served } = survey;
    const shutdowns = [...(route?.removal.shutdowns ?? stdio?.closes ?? []), ...shared];
    const place = route?.places(shutdowns, factory).find(({ item }) => reaches(rewrite, factory, item.parent));
    if (route && !place) throw new Refusal(served.call, 'no-factory', OUT_OF_REACH);
    const closer =
      route && place
        ? route.serveAt(place, factory, shutdowns)
        : serveStdio(
            rewrite,
            served,
            adapted(rewrite, served.call, factory, adaptation),
            shutdowns,
            stdio?.onError ?? (audit.mayThrow || audit.fillsCache ? 'console.error' : undefined),
          );
    for (const site of shutdowns) sites.set(site, [...(sites.get(site) ?? []), closer]);
    route?.removal.finish();
    if (stdio) announceOverStdio(rewrite, survey.features);
  }
  redirectShutdown(rewrite, sites);
  rewrite.dropUnused();
  const ofRoutes = parts.flatMap(({ survey, route }) =>
    route
      ? [
          ...leftovers(rewrite, survey, route),
          ...sharedWrites(rewrite.subproject, survey.requestCode, audit.roots).filter(({ at }) => !rewrite.isGone(at)),
        ]
      : [],
  );
  refuseFor([...objections, ...ofRoutes]);
}

/** Throws if it cannot be done. `surveys` has the connections of `group` that are to be converted. */
export function goStateless(rewrite: Rewrite, group: Served[], surveys: Survey[]): void {
  const isBuiltInRoute = group.every((served) => isBuiltForEach(rewrite.subproject, served));
  const odd = group.find(
    (served) =>
      (!surveys.some((it) => it.served === served) && !isBuiltInRoute) ||
      group.some((it) => it !== served && it.call === served.call),
  );
  if (odd)
    throw new Refusal(
      odd.call,
      'transport-use',
      'This connects the server to transports of several kinds',
      'Give each transport a server and a `connect` of its own, and run again.',
    );
  if (isBuiltInRoute) convertPerRequest(rewrite, surveys, group.length === 1);
  else convertLongLived(rewrite, surveys);
  for (const survey of surveys) if (survey.link !== 'stdio') allowNewHeaders(rewrite, survey.requestCode.paths);
}

/** The connections of a group that 2026-07-28 has a form for. */
export function surveysOf({ subproject }: Rewrite, group: Served[]): Survey[] {
  return group
    .filter(({ kind }) => kind !== 'sse' && kind !== 'custom')
    .map((served) => new Survey(subproject, served));
}

/** Whether `goStateless` would succeed. Nothing is changed. */
export function canGoStateless(rewrite: Rewrite, group: Served[]): boolean {
  const done = new Refusal((group[0] as Served).call, 'no-factory', 'Only a trial');
  const trial = (): never => {
    goStateless(rewrite, group, surveysOf(rewrite, group));
    throw done;
  };
  return rewrite.tentatively(trial) === done;
}

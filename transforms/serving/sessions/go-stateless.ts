// Moves all connections of one server to the 2026-07-28 protocol.
import type { ts } from 'ts-morph';
import { sourceOf } from '../../../src/syntax/source.js';
import { isWithin } from '../../../src/syntax/statements.js';
import type { Audit } from '../audit/audit.js';
import { blockersIn, filesBehind, type Link, lateChanges } from '../audit/blockers.js';
import { objectionsTo } from '../audit/soundness.js';
import { Factories, reaches } from '../factory/factories.js';
import { OUT_OF_REACH } from '../factory/per-request.js';
import { isSessionless, requestScopeOf } from '../find/connections.js';
import { sharedServerIn } from '../find/sharing.js';
import type { Served } from '../find/supply-chain.js';
import { replacePromise } from '../rewrite/promises.js';
import { Refusal, refuseFor } from '../rewrite/refusal.js';
import type { Rewrite } from '../rewrite/rewrite.js';
import { type Closer, redirectShutdown } from '../rewrite/shutdown.js';
import { removeStdioTransport, serveStdio } from '../stdio/serve-stdio.js';
import { allowNewHeaders } from './cors-headers.js';
import { auditOf, readsOfInitialize, serveFromRoute } from './per-request-serving.js';
import { leftoverSigns } from './remove-bookkeeping.js';
import { HttpRoute } from './serve-http.js';

/** What a conversion found on its way, which is reported even if it did not get to the end. */
export interface Findings {
  audits: Audit[];
  refusals: Refusal[];
  /** Whether it got as far as looking for blockers. */
  isComplete?: boolean;
}

function linkOf({ subproject }: Rewrite, served: Served): Link {
  return served.kind === 'stdio' ? 'stdio' : isSessionless(subproject.trace, served) ? 'requests' : 'sessions';
}

function filesOf({ subproject }: Rewrite, group: Served[], { audits }: Findings): string[] {
  const onTheWay = group.flatMap(({ call, chain }) => [call, ...chain.expressions]).map(sourceOf);
  return filesBehind(subproject, [...onTheWay, ...audits.flatMap(({ sources }) => [...sources])]);
}

function convertPerRequest(rewrite: Rewrite, group: Served[], findings: Findings): void {
  for (const served of group.filter(({ kind }) => kind !== 'sse')) {
    const route = new HttpRoute(rewrite, served);
    const audit = auditOf(rewrite, route);
    findings.audits.push(audit);
    // A route can also keep sessions of its own, around transports that have none.
    if (linkOf(rewrite, served) === 'sessions' || route.removal.branches.conditions.length > 0)
      findings.refusals.push(
        ...objectionsTo(audit, 'session'),
        ...lateChanges(rewrite.subproject, audit),
        ...readsOfInitialize(rewrite, route),
      );
    serveFromRoute(rewrite, route, group.length === 1);
    route.removal.finish();
  }
}

function convertLongLived(rewrite: Rewrite, group: Served[], findings: Findings): void {
  const routes = group.filter(({ kind }) => kind !== 'stdio').map((served) => new HttpRoute(rewrite, served));
  const stdio = new Map(
    group.filter(({ kind }) => kind === 'stdio').map((served) => [served, removeStdioTransport(rewrite, served)]),
  );
  const lifetime = routes.length > 0 ? 'process' : 'stdio';
  const factories = new Factories(
    rewrite,
    group.map(({ chain }) => chain),
    { lifetime },
  );
  const { audit } = factories;
  findings.audits.push(audit);
  const factoryOf = new Map(group.map((served) => [served, factories.at(served.server)]));
  findings.refusals.push(
    ...objectionsTo(audit, lifetime),
    ...(routes.length > 0 ? lateChanges(rewrite.subproject, audit) : []),
  );

  const inRequest = factories.closes.filter((call) => routes.some(({ removal }) => isWithin(call, removal.routes)));
  for (const call of inRequest) replacePromise(rewrite, call);
  const shared = factories.closes.filter((call) => !inRequest.includes(call));
  const sites = new Map<ts.Node, (Closer | undefined)[]>();
  for (const [served, factory] of factoryOf) {
    const route = routes.find((it) => it.served === served);
    const shutdowns = [...(route?.removal.shutdowns ?? stdio.get(served) ?? []), ...shared];
    const place = route?.places(shutdowns, factory).find(({ item }) => reaches(rewrite, factory, item.parent));
    if (route && !place) throw new Refusal(served.call, OUT_OF_REACH);
    const closer =
      route && place
        ? route.serveAt(place, factory, shutdowns)
        : serveStdio(rewrite, served, factory, shutdowns, audit.mayThrow);
    for (const site of shutdowns) sites.set(site, [...(sites.get(site) ?? []), closer]);
    route?.removal.finish();
  }
  redirectShutdown(rewrite, sites);
}

/** Throws if it cannot be done. What else stands in the way is then in `findings`. */
export function goStateless(rewrite: Rewrite, group: Served[], findings: Findings): void {
  const { subproject } = rewrite;
  const isPerRequest = (served: Served): boolean =>
    served.kind !== 'stdio' &&
    !!requestScopeOf(subproject, served.call) &&
    served.chain.origins.every((it) => requestScopeOf(subproject, it)) &&
    !sharedServerIn(subproject, served);
  const isBuiltInRoute = group.every(isPerRequest);
  const odd = group.find(
    (served) =>
      (served.kind === 'sse' && !isBuiltInRoute) || group.some((it) => it !== served && it.call === served.call),
  );
  if (odd)
    throw new Refusal(
      odd.call,
      'This connects the server to transports of several kinds',
      'Give each transport a server and a `connect` of its own, and run again.',
    );
  if (isBuiltInRoute) convertPerRequest(rewrite, group, findings);
  else convertLongLived(rewrite, group, findings);
  rewrite.dropUnused();

  const paths = filesOf(rewrite, group, findings);
  const isHttp = group.some(({ kind }) => kind !== 'stdio');
  if (isHttp) findings.refusals.push(...leftoverSigns(rewrite, paths));
  findings.isComplete = true;
  refuseFor([...findings.refusals, ...blockersOf(rewrite, group, findings)]);
  if (isHttp) allowNewHeaders(rewrite, paths);
}

/** Whether `goStateless` would succeed. Nothing is changed. */
export function canGoStateless(rewrite: Rewrite, group: Served[]): boolean {
  const done = new Refusal((group[0] as Served).call, 'Only a trial');
  const trial = (): never => {
    goStateless(rewrite, group, { audits: [], refusals: [] });
    throw done;
  };
  return rewrite.tentatively(trial) === done;
}

/** What the server does that would not work in 2026-07-28, leaving out what the rewrite has dropped. */
export function blockersOf(rewrite: Rewrite, group: Served[], findings: Findings): Refusal[] {
  const links = new Set(group.filter(({ kind }) => kind !== 'sse').map((served) => linkOf(rewrite, served)));
  const paths = filesOf(rewrite, group, findings);
  return [...links]
    .flatMap((link) => blockersIn(rewrite.subproject, paths, link))
    .filter(({ at }) => !rewrite.isGone(at));
}

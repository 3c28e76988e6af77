import type { ts } from 'ts-morph';
import type { Rule } from '../../src/rule/rule.js';
import { isSelected } from '../../src/rule/selection.js';
import { V1 } from '../../src/sdk/packages.js';
import { lateChanges, objectionsTo } from './audit/soundness.js';
import { Factories } from './factory/factories.js';
import { buildServerAt, companionsOf, serveEachRequest } from './factory/per-request.js';
import { CUSTOM_CONNECT, connectionsOf, HTTP_TRANSPORT, isSessionless } from './find/connections.js';
import { sharedServerIn, sharesTransport } from './find/sharing.js';
import { byServer, type Served } from './find/supply-chain.js';
import { Conversions } from './rewrite/conversions.js';
import { replacePromise } from './rewrite/promises.js';
import { oncePerCause, refuseFor } from './rewrite/refusal.js';
import { canGoStateless } from './sessions/go-stateless.js';

const ONE_SERVER = 'One server is connected for every request or session, and v2 refuses all but the first';
const ONE_TRANSPORT = 'One transport with no sessions is given every request, and v2 refuses all but the first';

const IN_THE_WAY =
  'This keeps mcp-migrate from writing the factory. Change it and run again, or write the factory by hand.';

function convertGroup(conversions: Conversions, group: Served[]): void {
  const { subproject } = conversions;
  const servers = new Map<Served, ts.Node>();
  const transports = group.filter((served) => sharesTransport(subproject, served));
  for (const served of group) {
    const shared = transports.includes(served) ? undefined : sharedServerIn(subproject, served);
    if (shared) servers.set(served, shared);
  }
  const broken = [...servers.keys(), ...transports];
  if (!broken[0]) return;
  // A transport for each request would only be taken out again.
  const goesStateless = subproject.options.stateless && isSelected(subproject.options, 'stateless');
  if (transports.length > 0 && goesStateless && canGoStateless(conversions.done, group)) return;

  const refusals = conversions.tryTo(broken[0].call, (rewrite) => {
    const chainsOf = (list: Served[]) => list.map(({ chain }) => chain);
    const factories = new Factories(rewrite, chainsOf(broken), {
      sparedChains: chainsOf(group.filter((it) => !broken.includes(it))),
      lifetime: 'process',
    });
    const sites = [...new Set(servers.values())];
    for (const use of sites.flatMap(companionsOf)) factories.consumed.add(use);
    for (const served of transports) serveEachRequest(factories, served);
    for (const site of sites) buildServerAt(factories, site);
    for (const close of factories.closes) {
      replacePromise(rewrite, close);
      if (broken.every((served) => isSessionless(subproject.trace, served))) continue;
      const advice = 'If shutdown waits for open connections to end, close their transports here.';
      rewrite.notices.push({
        at: close,
        message: 'Each connection has its own server now, so there is none to close here',
        advice,
      });
    }
    rewrite.dropUnused();
    refuseFor([...objectionsTo(factories.audit, 'process', true), ...lateChanges(factories.audit)]);
    for (const { at } of objectionsTo(factories.audit, 'process').slice(0, 1))
      rewrite.notices.push({
        at,
        message: 'This is now logged for each connection',
        advice: 'Move it out of the code that builds the server to log it once.',
      });
  });

  // From 1.26 on, v1 refuses it too, so staying there would mend nothing.
  const blocks = subproject.isV1Before('1.26.0');
  const verdict = blocks ? { blocks } : { notice: subproject.pkg.declarer(V1) !== undefined };
  for (const served of broken) {
    const [at, message] = servers.has(served) ? [served.call, ONE_SERVER] : [served.creation, ONE_TRANSPORT];
    const advice = `Build the server in a function, and make a new one${servers.has(served) ? '' : ' and a new transport'} for each. Keep state and start-up work outside that function.`;
    conversions.report(
      refusals.length === 0
        ? { at, message, fix: [] }
        : { at, message: verdict.notice ? `${message}, as this release of v1 does` : message, advice, ...verdict },
    );
  }
  for (const { at, cause, message } of oncePerCause(refusals))
    conversions.report({ at, cause, message, advice: IN_THE_WAY, ...verdict });
}

export const sharedServer: Rule = {
  id: 'shared-server',
  summary: 'Build a server for each request or session, where all shared one',
  details: `Up to SDK 1.25 one server could be connected again for every request, session or SSE connection, and one transport with no sessions
could answer every request. v2 compiles such code and then answers 500. The making of the server and its registrations move into a factory,
whether the server is a variable, an import, a parameter or a field. State and start-up work stay outside, so they are still shared and still run
once. Where the set-up itself has effects or keeps state, or the server is used elsewhere or kept in a map, the code stays on v1 and the places are
reported; from 1.26 on, v1 refuses such code too, so it is migrated with a notice. A server
that is connected once is left alone.`,
  mayConvert: (text) => HTTP_TRANSPORT.test(text) || CUSTOM_CONNECT.test(text),
  convert(context) {
    const conversions = new Conversions(context);
    const { subproject } = conversions;
    for (const group of byServer(subproject, subproject.fact(connectionsOf))) convertGroup(conversions, group);
    return conversions.result;
  },
};

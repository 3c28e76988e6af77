import type { Rule } from '../../src/rule/rule.js';
import type { Survey } from './audit/survey.js';
import { HTTP_CLIENT, negotiateVersions } from './both-eras/negotiation.js';
import { serveBothEras } from './both-eras/serve-both.js';
import { connectionsOf, REPLACEABLE_TRANSPORT, transportsOf } from './find/connections.js';
import { isBehindHandler } from './find/sharing.js';
import { byServer, type Served } from './find/supply-chain.js';
import { Conversions } from './rewrite/conversions.js';
import { oncePerCause, Refusal } from './rewrite/refusal.js';
import { goStateless, surveysOf } from './sessions/go-stateless.js';

function reportBothEras(conversions: Conversions, { served, link }: Survey, reasons: Refusal[]): void {
  if (link === 'stdio') {
    conversions.report({
      at: served.call,
      message: 'The server is built once, and keeps the protocol version of its first request',
      fix: [],
    });
    return;
  }
  conversions.report({
    at: served.call,
    message: 'A handler for 2026-07-28 stands beside the route for 2025 clients',
    fix: [],
  });
  const [need, advice] =
    link === 'sessions'
      ? [
          '2025 clients still need their sessions',
          'Send all requests of a session to one process. Those of 2026-07-28 can go to any.',
        ]
      : ['2025 clients are still served by the transport', 'Nothing has to be done.'];
  for (const { at, cause, message } of oncePerCause(reasons))
    conversions.report({ at, cause, notice: true, message: `${need}. ${message}`, advice });
}

/** Takes the first way that is sound, and returns what stands in the way of the last. */
function convertGroup(conversions: Conversions, group: Served[]): Refusal[] {
  const surveys = surveysOf(conversions.done, group);
  if (!surveys[0]) return [];
  const reasons = conversions.tryTo(surveys[0].served.call, (rewrite) => goStateless(rewrite, group, surveys));
  return surveys.flatMap((survey) => {
    const { call, kind } = survey.served;
    if (reasons.length === 0) {
      const message = `\`${kind === 'stdio' ? 'serveStdio' : 'createMcpHandler'}\` replaces the transport, and also speaks the 2026-07-28 protocol`;
      conversions.report({ at: call, message, fix: [] });
      return [];
    }
    if (group.some((it) => it !== survey.served && it.call === call)) return reasons;
    const refusals = conversions.tryTo(call, (rewrite) => serveBothEras(rewrite, survey, reasons));
    if (refusals.length === 0) reportBothEras(conversions, survey, reasons);
    return refusals;
  });
}

export const stateless: Rule = {
  id: 'stateless',
  summary: 'Serve the 2026-07-28 protocol, with no sessions or beside them',
  details: `Runs only with \`--stateless\`. A transport speaks the 2025 protocol alone. Where sessions are shown to be needless, it gives way to
\`createMcpHandler\` or \`serveStdio\`. Otherwise it stays for 2025 clients, and a handler for 2026-07-28 stands beside it, behind the same checks.
Where neither is sound, the server stays as it is, and each cause is reported with an id. HTTP clients are told to ask for 2026-07-28.
[Stateless serving](stateless.md) lists what is converted and what is refused.`,
  mayConvert: (text, options) =>
    options.stateless === true && (REPLACEABLE_TRANSPORT.test(text) || HTTP_CLIENT.test(text)),
  convert(context) {
    const conversions = new Conversions(context);
    const { subproject } = conversions;
    const connections = subproject.fact(connectionsOf);
    const open = connections.filter(({ creation }) => !isBehindHandler(subproject, creation));
    const unconnected = subproject
      .fact(transportsOf)
      .filter(
        ({ kind, creation }) =>
          kind !== 'sse' && kind !== 'custom' && !connections.some((it) => it.creation === creation),
      )
      .filter(({ creation }) => !isBehindHandler(subproject, creation));
    const refusals = [
      ...byServer(subproject, open).flatMap((group) => oncePerCause(convertGroup(conversions, group))),
      ...unconnected.map(
        ({ creation }) =>
          new Refusal(creation, 'no-connection', 'mcp-migrate cannot find the server that connects to this transport'),
      ),
    ];
    for (const { at, cause, message, advice } of refusals)
      conversions.report({ at, cause, message: `Not made stateless. ${message}`, advice });
    negotiateVersions(conversions);
    return conversions.result;
  },
};

// An HTTP client speaks 2026-07-28 only if it is told to try.
import { ts } from 'ts-morph';
import { insert } from '../../../src/edit/edits.js';
import type { Subproject } from '../../../src/rule/subproject.js';
import { accessOn, callOf, isAccess, methodName, propertyOf, stringOf, unwrap } from '../../../src/syntax/nodes.js';
import { isTestPath } from '../../../src/syntax/source.js';
import { nodesIn } from '../../../src/syntax/statements.js';
import { findSdk, nodesOf, sdkCalls } from '../../../src/trace/index.js';
import { isInTest } from '../find/connections.js';
import { mentionsOf, sourcesWith } from '../find/request-code.js';
import type { Conversions } from '../rewrite/conversions.js';

export const HTTP_CLIENT = /StreamableHTTPClientTransport/;
/** What 2026-07-28 lacks, or does in another way, on a client or on its transport. */
const OF_2025 = [
  ...['ping', 'setLoggingLevel', 'subscribeResource', 'unsubscribeResource', 'sendRootsListChanged', 'notification'],
  ...['setNotificationHandler', 'fallbackNotificationHandler', 'fallbackRequestHandler', 'experimental'],
  ...['sessionId', 'terminateSession', 'resumeStream', 'setProtocolVersion'],
];
const OPTIONS_OF_2025 = ['resumptionToken', 'onresumptiontoken'];
const REQUESTS_OF_2025 = /^(ping|initialize|logging\/setLevel|resources\/(un)?subscribe|tasks\/.*)$/;

/** The first use of something that only the 2025 protocol has, on a client or on what cannot be told from one. */
function firstUseOf2025(subproject: Subproject, paths: string[]): ts.Node | undefined {
  const { trace } = subproject;
  const isOnClient = (node: ts.Node): boolean => {
    const values = isAccess(node)
      ? trace.values(node.expression)
      : ts.isBindingElement(node) && ts.isVariableDeclaration(node.parent.parent) && node.parent.parent.initializer
        ? trace.values(node.parent.parent.initializer)
        : undefined;
    if (!values) return false;
    const isCommon = /(sessionId|notification|experimental)$/.test(node.getText());
    return (
      !!findSdk(values, /^(Client|StreamableHTTPClientTransport|Transport|Client\.transport)$/) ||
      (!isCommon && values.every(({ kind }) => kind === 'unknown' || kind === 'declared'))
    );
  };
  const asksByHand = ({ parent }: ts.Node): boolean =>
    isOnClient(parent) &&
    nodesIn(callOf(parent)?.arguments[0] ?? parent).some((it) => REQUESTS_OF_2025.test(stringOf(it) ?? ''));
  return (
    OF_2025.flatMap((name) => mentionsOf(subproject, paths, name)).find(({ parent }) => isOnClient(parent)) ??
    OPTIONS_OF_2025.flatMap((name) => mentionsOf(subproject, paths, name))[0] ??
    mentionsOf(subproject, paths, 'request').find(asksByHand)
  );
}

export function negotiateVersions(conversions: Conversions): void {
  const { subproject } = conversions;
  const { trace } = subproject;
  const paths = subproject.documents.map(({ path }) => path).filter((path) => !isTestPath(path));
  if (sourcesWith(subproject, paths, HTTP_CLIENT).length === 0) return;
  const connects = sourcesWith(subproject, paths, /\.connect\(/).flatMap((source) =>
    sdkCalls(trace, source, 'connect', 'Client'),
  );
  const makings = sourcesWith(subproject, paths, /modelcontextprotocol\/client/)
    .flatMap(({ tree }) => nodesIn(tree))
    .filter(ts.isNewExpression)
    .filter((it) => trace.sdk(it, 'Client')?.v1 === false);
  for (const making of connects.length > 0 ? makings : []) {
    const [info, given] = making.arguments ?? [];
    const transports = trace
      .uses(making)
      .flatMap((use) => callOf(accessOn(use) ?? use) ?? [])
      .filter((call) => methodName(call) === 'connect' && !isInTest(call))
      .flatMap((call) => call.arguments[0] ?? []);
    const kinds = transports.flatMap((it) => trace.values(it)).filter(({ kind }) => kind !== 'primitive');
    const options = given && unwrap(given);
    const isSet =
      given &&
      nodesOf(trace.values(given), ts.isObjectLiteralExpression).some((it) => propertyOf(it, 'versionNegotiation'));
    if (!info || isSet || !findSdk(kinds, 'StreamableHTTPClientTransport')) continue;
    const resumed = nodesOf(
      transports.flatMap((it) => trace.values(it)),
      ts.isNewExpression,
    ).find((it) => /\bsessionId\b/.test(it.getText()));
    const obstacle =
      (kinds.every((it) => it.kind === 'sdk' && it.path === 'StreamableHTTPClientTransport')
        ? undefined
        : transports[0]) ??
      resumed ??
      sourcesWith(subproject, paths, HTTP_CLIENT)
        .flatMap((it) => it.named('sessionId'))
        .find((it) => trace.sdk(ts.findAncestor(it, ts.isNewExpression) ?? it, 'StreamableHTTPClientTransport')) ??
      firstUseOf2025(subproject, paths);
    if (obstacle) {
      conversions.report({
        at: obstacle,
        notice: true,
        cause: 'client-feature',
        message: 'The client stays on the 2025 protocol, since this may not work in 2026-07-28',
        advice: "Once it does without this, give the client `versionNegotiation: { mode: 'auto' }`.",
      });
      continue;
    }
    const refusals = conversions.tryTo(making, (rewrite) => {
      const layout = rewrite.layoutOf(making);
      const property = ['versionNegotiation: ', ...layout.braces(`mode: ${layout.string('auto')}`)];
      if (!options) rewrite.edit(making, insert(info.end, `,${layout.gapBefore(info)}`, ...layout.braces(...property)));
      else if (ts.isObjectLiteralExpression(options) && !options.properties.some(ts.isSpreadAssignment))
        rewrite.edit(making, layout.appendProperties(options, property));
      else rewrite.replace(given, ...layout.braces(...property, ', ...', given));
    });
    if (refusals.length === 0)
      conversions.report({
        at: making,
        message: 'The client asks for 2026-07-28, and falls back to the 2025 protocol',
        fix: [],
      });
  }
}

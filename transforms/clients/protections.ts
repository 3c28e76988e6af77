import type { ts } from 'ts-morph';
import type { Report, Rule } from '../../src/rule/rule.js';
import type { Subproject } from '../../src/rule/subproject.js';
import { callOf, withOwner } from '../../src/syntax/nodes.js';
import { isTestPath, type Source, sourceOf } from '../../src/syntax/source.js';
import type { Tracer } from '../../src/trace/index.js';
import { sendsRequests, usesOAuthClient, usesV1 } from '../errors/requests.js';
import { constructionsOf } from './transports.js';

interface Protection {
  cause: string;
  message: string;
  advice: string;
  /** The v1 release that has it too. */
  since?: string;
  placesIn(source: Source, subproject: Subproject): ts.Node[];
}

function oauthPlaces(trace: Tracer, source: Source): ts.Node[] {
  const calls = ['auth', 'discoverAuthorizationServerMetadata', 'exchangeAuthorization', 'refreshAuthorization']
    .flatMap((name) => source.named(name).map(withOwner))
    .filter((callee) => callOf(callee) && trace.sdk(callee, /^typeof \w+$/)?.v1);
  return [...source.named('authProvider'), ...calls];
}

const PROTECTIONS: Protection[] = [
  {
    cause: 'oauth',
    message:
      'v2 refuses an authorization server whose metadata names another issuer, and a token endpoint on plain HTTP. Discovery throws when the network fails',
    advice:
      'Sign in once against each real server. The other changes to OAuth are in docs/differences.md of the mcp-migrate package.',
    placesIn: (source, subproject) =>
      subproject.sharedFact(usesOAuthClient) ? oauthPlaces(subproject.trace, source) : [],
  },
  {
    cause: 'stdio-size',
    message: 'v2 closes a stdio connection on a message of more than 10 MB',
    advice: 'If yours can be larger, set `maxBufferSize` on the transport.',
    since: '1.30.0',
    placesIn: (source, { trace }) => constructionsOf(trace, source, ['StdioServerTransport', 'StdioClientTransport']),
  },
  {
    cause: 'body-size',
    message: 'v2 refuses an HTTP body of more than 4 MiB that it reads itself',
    advice: 'If yours can be larger, set `maxRequestBodySize` on the transport.',
    since: '1.30.0',
    placesIn: (source, { trace }) =>
      source
        .methodCalls('handleRequest')
        .filter((call) => call.arguments.length < 3 && trace.sdk(call.expression, /Transport\.handleRequest$/)?.v1),
  },
  {
    cause: 'cancel',
    message:
      'On v2, a request whose signal has already fired fails as a timeout, and not with the reason of the signal',
    advice: 'To tell a cancel from a timeout, test `signal.aborted`.',
    placesIn: (source, subproject) =>
      source.named('signal').length > 0 && sendsRequests(subproject, source.tree) ? source.named('AbortError') : [],
  },
];

function noticesOf(subproject: Subproject): (Report & { at: ts.Node })[] {
  const shipped = subproject.sharedFact(usesV1) ? subproject.sources.filter(({ path }) => !isTestPath(path)) : [];
  return PROTECTIONS.filter(({ since }) => !since || subproject.isV1Before(since)).flatMap(
    ({ cause, message, advice, placesIn }) => {
      for (const source of shipped) {
        const [at] = placesIn(source, subproject);
        if (at) return { at, cause, message, advice, notice: true };
      }
      return [];
    },
  );
}

export const protections: Rule = {
  id: 'protections',
  summary: 'Point out the limits and checks that v2 adds',
  details: 'Each gets one notice in a package that it applies to. None is switched off.',
  check: ({ source, subproject }) => subproject.fact(noticesOf).filter(({ at }) => sourceOf(at) === source),
};

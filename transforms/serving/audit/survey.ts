// What is known of a connection before anything of it is changed.
import type { ts } from 'ts-morph';
import type { Subproject } from '../../../src/rule/subproject.js';
import { sourceOf } from '../../../src/syntax/source.js';
import { isInTest, isSessionless } from '../find/connections.js';
import { filesBehind, RequestCode } from '../find/request-code.js';
import type { Served } from '../find/supply-chain.js';
import type { Refusal } from '../rewrite/refusal.js';
import { Audit } from './audit.js';
import { type FeatureUse, featuresIn } from './features.js';
import { headerChecks, initializeChecks } from './request-checks.js';
import { sessionIdReads } from './session-id.js';

/** What a server was served over: one client for good, sessions, or single requests. */
export type Link = 'stdio' | 'sessions' | 'requests';

export class Survey {
  readonly link: Link;
  /** The files whose code the server can run. */
  readonly paths: string[];
  readonly features: FeatureUse[];
  private knownCode?: RequestCode;

  constructor(
    private readonly subproject: Subproject,
    readonly served: Served,
  ) {
    const { trace } = subproject;
    const { call, chain, kind } = served;
    this.link = kind === 'stdio' ? 'stdio' : isSessionless(trace, served) ? 'requests' : 'sessions';
    const build = new Audit(trace);
    for (const origin of chain.origins) build.run(origin);
    const users = build.servers.flatMap((server) => trace.uses(server)).filter((it) => !isInTest(it));
    const sources = [...[call, ...chain.expressions, ...users].map(sourceOf), ...build.sources];
    this.paths = filesBehind(subproject, new Set(sources.map(({ path }) => path)));
    this.features = featuresIn(subproject, this.paths);
  }

  get requestCode(): RequestCode {
    this.knownCode ??= new RequestCode(this.subproject, this.served);
    return this.knownCode;
  }

  /** The reads of the session's id, its header and `initialize` that matter. `isRouting` tells those that keep sessions. */
  relianceOnSessions(isRouting: (node: ts.Node) => boolean, hasSessions = this.link === 'sessions'): Refusal[] {
    const { subproject, requestCode } = this;
    return [
      ...headerChecks(subproject, requestCode, isRouting),
      ...(hasSessions ? initializeChecks(subproject, requestCode, isRouting) : []),
      ...(this.link === 'sessions' ? sessionIdReads(subproject, this.paths, isRouting) : []),
    ];
  }
}

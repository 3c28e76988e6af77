// Leaves a connection as it is for 2025 clients, and serves 2026-07-28 beside it.

import { ts } from 'ts-morph';
import type { Subproject } from '../../../src/rule/subproject.js';
import { isWithin, itemOf, nodesIn, statementsOf } from '../../../src/syntax/statements.js';
import type { Tracer } from '../../../src/trace/index.js';
import { Audit } from '../audit/audit.js';
import { limitsRate } from '../audit/packages.js';
import { sharedWrites } from '../audit/shared-writes.js';
import { lateChanges, objectionsTo } from '../audit/soundness.js';
import type { Survey } from '../audit/survey.js';
import { connectionsOf } from '../find/connections.js';
import { isBuiltForEach } from '../find/sharing.js';
import { supplyChainOf } from '../find/supply-chain.js';
import { attempt, Refusal, refusalsIn, refuseFor } from '../rewrite/refusal.js';
import type { Rewrite } from '../rewrite/rewrite.js';
import { allowNewHeaders } from '../sessions/cors-headers.js';
import { readsInitializeBody } from '../sessions/per-request-serving.js';
import { isNeverPost } from '../sessions/session-branches.js';
import { connectEitherEra } from '../stdio/connect-either-era.js';
import { adaptationFor } from './adaptation.js';
import { announceOverHttp, announceOverStdio } from './changes.js';
import { ModernBranch } from './modern-branch.js';
import { OpeningPath } from './opening-path.js';

/** The opening path of each HTTP connection, by the making of its transport. One route may have several. */
function openingPaths(subproject: Subproject): Map<ts.Node, OpeningPath> {
  const served = subproject
    .fact(connectionsOf)
    .filter(({ kind }) => kind === 'node' || kind === 'web')
    .map((connection) => ({ ...connection, chain: supplyChainOf(subproject, connection) }))
    .filter((it) => isBuiltForEach(subproject, it));
  return new Map(served.map((it) => [it.creation, new OpeningPath(subproject, it)]));
}

/** Whether `node` is in a statement that only notes when a session was last used. */
function notesTimeOfUse(node: ts.Node): boolean {
  const statement = itemOf(node);
  const [note, another] =
    ts.isIfStatement(statement) && !statement.elseStatement ? statementsOf(statement.thenStatement) : [statement];
  return !another && /^[\w$.?[\]]+( =|\.set\([\w$]+,) (Date\.now|new Date)\(\)\)?;?$/.test(note?.getText() ?? '');
}

/** Whether `node` only decides which of two rate limits applies. */
function choosesRateLimit(trace: Tracer, node: ts.Node): boolean {
  const choice = ts.findAncestor(node, (it) => ts.isConditionalExpression(it) || ts.isStatement(it));
  const limits =
    choice && ts.isConditionalExpression(choice)
      ? [choice.whenTrue, choice.whenFalse].map((it) => trace.values(it))
      : [];
  return limits.length > 0 && limits.every((values) => values.length > 0 && values.every(limitsRate));
}

function serveBothOverHttp(rewrite: Rewrite, survey: Survey, path: OpeningPath): void {
  const { subproject } = rewrite;
  const { trace } = subproject;
  const paths = [...subproject.fact(openingPaths).values()];
  const hasSessions = survey.link === 'sessions';
  const branch = path.refusals.length === 0 ? attempt(() => new ModernBranch(rewrite, path)) : undefined;
  const repeated = path.steps
    .filter((it) => it.role === 'build' || (it.role === 'other' && it.isOpeningOnly))
    .map(({ statement }) => statement);
  const builds = [...repeated, ...path.served.chain.origins.filter((it) => !isWithin(it, repeated))];
  const audit = new Audit(trace);
  for (const { variable } of path.served.chain.links)
    if (ts.isVariableDeclaration(variable.declaration) && !variable.declaration.initializer)
      audit.own(variable.declaration);
  for (const node of builds) audit.run(node);
  for (const variable of path.variablesKeptBy(builds)) audit.own(variable);

  const isRouting = (node: ts.Node): boolean =>
    paths.some((it) => it.isRouting(node) || it.keepsSessionsAt(node)) ||
    isNeverPost(trace, node) ||
    notesTimeOfUse(node) ||
    choosesRateLimit(trace, node);
  const adaptation = adaptationFor(
    trace,
    survey.features.filter(({ at }) => !path.isRouting(at)),
    survey.link,
    audit,
  );
  const changes = adaptation.listens ? survey.features.filter(({ kind }) => kind === 'change') : [];
  const isPerCaller = branch instanceof ModernBranch && branch.isBuiltFromRequest;
  refuseFor([
    ...path.refusals,
    ...refusalsIn(branch),
    ...survey.relianceOnSessions(isRouting),
    ...sharedWrites(subproject, survey.requestCode, [
      ...path.served.chain.origins,
      ...path.steps.flatMap(({ role, statement }) => (role === 'build' ? statement : [])),
    ]),
    ...(hasSessions
      ? [
          ...objectionsTo(audit, 'session'),
          ...lateChanges(audit),
          ...readsInitializeBody(trace, repeated.flatMap(nodesIn), path.serving ? [path.serving] : []),
        ]
      : []),
    ...adaptation.refusals,
    ...changes.flatMap((use) => refusalsIn(attempt(() => announceOverHttp(rewrite, use, audit, isPerCaller)))),
    ...refusalsIn(branch instanceof ModernBranch && attempt(() => branch.write(adaptation))),
  ]);
  allowNewHeaders(rewrite, survey.requestCode.paths);
}

/** `whyNotStateless` is reported where there is no middle way to try. */
export function serveBothEras(rewrite: Rewrite, survey: Survey, whyNotStateless: Refusal[]): void {
  const { subproject } = rewrite;
  const { served, features, link } = survey;
  const path = link === 'stdio' ? undefined : subproject.fact(openingPaths).get(served.creation);
  if (path) {
    serveBothOverHttp(rewrite, survey, path);
    return;
  }
  const adaptation = adaptationFor(subproject.trace, features, link);
  if (link !== 'stdio') {
    const advice =
      'Give each session a server and a transport of its own, from a function that builds the server, and run again.';
    const own = whyNotStateless.map((it) =>
      features.some(({ at }) => at === it.at)
        ? new Refusal(
            served.call,
            'no-factory',
            'All clients share this one server and its one transport, which clients of the 2025 protocol depend on',
            advice,
          )
        : it,
    );
    refuseFor([...own, ...adaptation.refusals]);
  }
  refuseFor([...adaptation.refusals, ...refusalsIn(attempt(() => announceOverStdio(rewrite, features)))]);
  connectEitherEra(rewrite, served, adaptation);
}

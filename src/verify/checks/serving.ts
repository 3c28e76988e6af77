import { candidateRoutes, type Route } from '../../runtime/find-servers.js';
import type { Call } from '../../runtime/messages.js';
import { CheckFailure, inOrder } from '../failure.js';
import type { CheckId, Findings, OwnServing } from '../result.js';
import type { Session } from '../session.js';
import type { Side } from '../side.js';
import { type Attempt, attemptsOn, compareAttempts, keyHeadersOf, ownKeyTrials, REFUSAL } from './access.js';
import { type OpenRoute, routeTrials, stdioTrial, withOwnRoutes } from './own-route.js';
import { compareFeatures, type FeatureUse, featuresIn, sessionIdTrials, useFeatures } from './session-features.js';
import { compareTrials, type Trial } from './trials.js';

export interface ServingCheck {
  before?: Session;
  after: Session;
  known: Call;
  /** Whether the project's own serving code must speak 2026-07-28. */
  mustBeModern: boolean;
  of(id: CheckId): Findings;
}

/** All that was tried on the routes of one side. */
interface Visit {
  trials: Trial[];
  keyTrials: Trial[];
  attempts: Attempt[];
  features: FeatureUse[];
}

const isModern = ({ name }: Trial): boolean => name.startsWith('a 2026 request');
const works = ({ fault }: Trial): boolean => !fault;

function servesBy({ servers }: Session, ...ways: string[]): boolean {
  return servers.some(({ serving }) => ways.includes(serving));
}

/** A route that the user named is of the kind that built a server, and SSE only if its name or that says so. */
function routesOf(sessions: Session[]): Route[] {
  const all = sessions.flatMap(({ host, routes, side }) => {
    const isLikely = ({ path, isSse }: Route): boolean => !side.settings.routes || !isSse || path.endsWith('/sse');
    return [...routes, ...candidateRoutes(host, side.settings).filter(isLikely)];
  });
  return [...new Map(all.map((it) => [`${it.listener} ${it.isSse} ${it.path}`, it])).values()];
}

function servingIn(trials: Trial[]): OwnServing[] {
  return [...new Set(trials.filter(works).map(({ subject }) => subject))].map((through) => {
    const working = trials.filter((it) => it.subject === through && works(it));
    const serves2025 = working.some(({ name }) => /^a (client|2025 request)/.test(name));
    const eras = [...(serves2025 ? (['2025'] as const) : []), ...(working.some(isModern) ? (['2026'] as const) : [])];
    const needsNone = working.some(({ name }) => name === 'a 2025 request with no handshake');
    return { through, eras, needsSessions: serves2025 && !needsNone };
  });
}

async function visit(side: Side, routes: Route[], { before, known }: ServingCheck, wanted: string[]): Promise<Visit> {
  const keyHeaders = before ? keyHeadersOf(before.side.program()) : {};
  const { result, exitCode } = await withOwnRoutes(side, routes, async (open) => {
    const done: Visit = { trials: [], keyTrials: [], attempts: [], features: [] };
    const answering: OpenRoute[] = [];
    for (const route of open) {
      const trials = await routeTrials(route, known);
      done.trials.push(...trials);
      if (trials.some(({ fault }) => !fault || REFUSAL.test(fault))) answering.push(route);
      if (!before || !trials.some(works)) continue;
      done.trials.push(...(await sessionIdTrials(route, known, side.program())));
      done.features.push(...(await useFeatures(route, known, side.program(), wanted)));
    }
    // Last, since a server may shut out an address that has been refused too often.
    for (const route of before ? answering : []) {
      done.keyTrials.push(...(await ownKeyTrials(route, known, keyHeaders)));
      done.attempts.push(...(await attemptsOn(route, known)));
    }
    return done;
  });
  const crash = exitCode === null ? '' : `; the server exited with code ${exitCode}`;
  return { ...result, trials: result.trials.map((trial) => ({ ...trial, fault: trial.fault && trial.fault + crash })) };
}

async function checkHttp(check: ServingCheck): Promise<void> {
  const { before, after, known, mustBeModern } = check;
  const findings = check.of('route');
  const giveUp = (why: string): void => {
    findings.skipped = why;
    if (mustBeModern) throw new CheckFailure(`The 2026-07-28 protocol could not be checked: ${why}`);
  };
  const routes = routesOf(before ? [before, after] : [after]);
  if (routes.length === 0) return giveUp('the source does not show which route serves MCP; name it with --route');
  const used = before ? featuresIn(before.side.program()) : [];
  const wanted = known.method === 'tools/call' ? used : [];
  for (const name of used)
    if (!wanted.includes(name)) findings.notChecked.add(`${name}: no tool could be called for it`);
  const [was, is] = await inOrder(
    before && visit(before.side, routes, check, wanted),
    visit(after.side, routes, check, wanted),
  );
  const subjects = new Set((was ?? is).trials.filter(works).map(({ subject }) => subject));
  const modern = is.trials.filter((trial) => isModern(trial) && subjects.has(trial.subject));
  for (const trial of modern) trial.isRequired = mustBeModern;
  compareTrials(was?.trials, is.trials, findings);
  findings.serving.push(...servingIn(is.trials));
  if (was) {
    compareAttempts(was.attempts, is.attempts, subjects.size > 0, check.of('access'));
    compareTrials(was.keyTrials, is.keyTrials, check.of('access'));
    compareFeatures(was.features, is.features, findings);
  }
  if (subjects.size === 0) {
    const refusal = (was ?? is).trials.find(({ fault }) => /^HTTP 40[13]/.test(fault ?? ''));
    return giveUp(
      refusal
        ? `${refusal.subject} wants credentials; give them with --header`
        : 'no route answered a client; name the path with --route',
    );
  }
  if (mustBeModern && modern.length === 0) {
    const subject = [...subjects].join(', ');
    findings.differ({ subject, field: 'a 2026 request with no handshake', after: 'the server has only SSE routes' });
  }
  const eras = modern.some(works) ? 'in both eras' : 'in the 2025 era';
  findings.passed = `requests and clients through its own ${[...subjects].join(' and ')}, ${eras}`;
}

/** Compares who gets in, where no server could be had from the original. */
export async function checkAccessAlone(
  original: Side,
  migrated: Side,
  routes: Route[],
  findings: Findings,
): Promise<void> {
  const attempt = async (open: OpenRoute[]): Promise<Attempt[]> => {
    const attempts: Attempt[] = [];
    for (const route of open) attempts.push(...(await attemptsOn(route)));
    return attempts;
  };
  const [was, is] = await inOrder(withOwnRoutes(original, routes, attempt), withOwnRoutes(migrated, routes, attempt));
  compareAttempts(was.result, is.result, false, findings);
}

async function checkStdio({ before, after, mustBeModern, of }: ServingCheck): Promise<void> {
  const findings = of('route');
  const run = async ({ side }: Session): Promise<Trial[]> => [
    await stdioTrial(side, '2025'),
    await stdioTrial(side, '2026'),
  ];
  const [was, is] = await inOrder(before && servesBy(before, 'serveStdio') ? run(before) : undefined, run(after));
  for (const trial of is) trial.isRequired = mustBeModern && isModern(trial);
  compareTrials(was, is, findings);
  findings.serving.push(...servingIn(is));
  findings.passed = `its own stdio, ${is.every(works) ? 'in both eras' : 'in the 2025 era'}`;
}

/** Whether the project has serving code that hosting its server does not already show. */
export function hasOwnServing({ before, after, mustBeModern }: Omit<ServingCheck, 'known' | 'of'>): boolean {
  return (
    mustBeModern || !before || [before, after].some((session) => session && servesBy(session, 'http', 'serveStdio'))
  );
}

/** Checks the project's own HTTP routes, or its own stdio. */
export async function checkServing(check: ServingCheck): Promise<void> {
  const reference = check.before ?? check.after;
  if (reference.host.state.ports.length > 0 && !servesBy(reference, 'stdio', 'serveStdio')) await checkHttp(check);
  else if (servesBy(reference, 'stdio', 'serveStdio')) await checkStdio(check);
  else check.of('route').skipped = 'the entry serves nothing by itself';
}

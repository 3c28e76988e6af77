import type { Call } from '../../runtime/messages.js';
import { CheckFailure, inOrder } from '../failure.js';
import type { Findings } from '../result.js';
import type { Session } from '../session.js';
import { httpTrials, NO_CREDENTIALS, routesToTry, stdioTrial } from './own-route.js';
import { compareTrials, type Trial } from './trials.js';

export interface ServingCheck {
  before?: Session;
  after: Session;
  known: Call;
  /** Whether the project's own serving code must speak 2026-07-28. */
  mustBeModern: boolean;
  findings: Findings;
}

const isModern = ({ name }: Trial): boolean => name.startsWith('a 2026 request');

function servesBy({ servers }: Session, ...ways: string[]): boolean {
  return servers.some(({ serving }) => ways.includes(serving));
}

async function checkHttp({ before, after, known, mustBeModern, findings }: ServingCheck): Promise<void> {
  const reference = before ?? after;
  const routes = routesToTry(reference);
  const run = ({ side }: Session): Promise<Trial[]> =>
    httpTrials(side, routes, reference.host.state.ports.length, known);
  const [was, is] = await inOrder(before && run(before), run(after));
  const working = (was ?? is).filter(({ name, fault }) => !fault && name !== NO_CREDENTIALS);
  const subjects = new Set(working.map(({ subject }) => subject));
  const modern = is.filter((trial) => isModern(trial) && subjects.has(trial.subject));
  for (const trial of modern) trial.isRequired = mustBeModern;
  compareTrials(was, is, findings);
  if (subjects.size === 0) {
    const refusal = (was ?? is).find(({ fault }) => /^HTTP 40[13]/.test(fault ?? ''));
    findings.skipped = refusal
      ? `${refusal.subject} wants credentials; give them with --header`
      : 'no route answered a client; name the path with --route';
    if (mustBeModern) throw new CheckFailure(`The 2026-07-28 protocol could not be checked: ${findings.skipped}`);
    return;
  }
  if (mustBeModern && modern.length === 0) {
    const subject = [...subjects].join(', ');
    findings.differ({ subject, field: 'a 2026 request with no handshake', after: 'the server has only SSE routes' });
  }
  const eras = modern.some(({ fault }) => !fault) ? 'in both eras' : 'in the 2025 era';
  findings.passed = `requests and clients through its own ${[...subjects].join(' and ')}, ${eras}`;
}

async function checkStdio({ before, after, mustBeModern, findings }: ServingCheck): Promise<void> {
  const run = async ({ side }: Session): Promise<Trial[]> => [
    await stdioTrial(side, '2025'),
    await stdioTrial(side, '2026'),
  ];
  const [was, is] = await inOrder(before && servesBy(before, 'serveStdio') ? run(before) : undefined, run(after));
  for (const trial of is) trial.isRequired = mustBeModern && isModern(trial);
  compareTrials(was, is, findings);
  findings.passed = `its own stdio, ${is.every(({ fault }) => !fault) ? 'in both eras' : 'in the 2025 era'}`;
}

/** Whether the project has serving code that hosting its server does not already show. */
export function hasOwnServing({ before, after, mustBeModern }: Omit<ServingCheck, 'known' | 'findings'>): boolean {
  return mustBeModern || [before, after].some((session) => session && servesBy(session, 'http', 'serveStdio'));
}

/** Checks the project's own HTTP routes, or its own stdio. */
export async function checkServing(check: ServingCheck): Promise<void> {
  const reference = check.before ?? check.after;
  if (reference.host.state.ports.length > 0 && !servesBy(reference, 'stdio', 'serveStdio')) await checkHttp(check);
  else if (servesBy(reference, 'stdio', 'serveStdio')) await checkStdio(check);
  else check.findings.skipped = 'the entry serves nothing by itself';
}

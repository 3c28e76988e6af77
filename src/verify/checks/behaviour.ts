import { count } from '../../report/run-result.js';
import { changesBetween, fieldOf } from '../json.js';
import type { Findings } from '../result.js';
import type { Tolerance } from '../schema/variants.js';
import type { LiveServer } from '../session.js';
import { type Probe, type Reception, receptionOf } from './probes.js';
import { LIST_NAMES } from './read-surface.js';

const BATCH = 2000;

const isAccepted = (reception: Reception): boolean => 'received' in reception;

/** For each accepted difference of zod 4, its name, and whether a pair of receptions is that and nothing else. */
const TOLERANCES: Record<Tolerance, { name: string; explains(before: Reception, after: Reception): boolean }> = {
  'unsafe-integer': {
    name: 'zod 4 rejects integers beyond the safe range',
    explains: (before, after) => isAccepted(before) && !isAccepted(after),
  },
  'code-points': {
    name: 'zod 4 counts the length of a string in code points',
    explains: (before, after) => isAccepted(before) !== isAccepted(after),
  },
  'url-trimmed': {
    name: 'zod 4 trims URLs',
    explains: (before, after) =>
      isAccepted(after) &&
      (!isAccepted(before) || changesBetween(before, after).every((it) => String(it.before).trim() === it.after)),
  },
};

export async function runProbes(server: LiveServer, probes: Probe[]): Promise<Reception[]> {
  const receptions: Reception[] = [];
  for (let start = 0; start < probes.length; start += BATCH) {
    const requests = probes.slice(start, start + BATCH).map(({ request }) => request);
    receptions.push(...(await server.ask('answering sample calls', requests)).map(receptionOf));
  }
  return receptions;
}

function describe(reception: Reception): string {
  return 'rejection' in reception ? `rejected: ${reception.rejection.replace(/\s+/g, ' ')}` : 'accepted';
}

function compareReceptions(probe: Probe, before: Reception, after: Reception, findings: Findings): void {
  const { subject, request } = probe;
  if ('received' in before && 'received' in after) {
    for (const change of changesBetween(before.received, after.received)) {
      findings.differ({
        subject,
        ...change,
        field: `${change.field || 'arguments'}, as the handler receives it`,
        request,
      });
    }
    if (after.starved && !before.starved) {
      const told = { before: 'gets all its parameters', after: 'gets fewer parameters than it declares' };
      findings.differ({ subject, field: 'handler', ...told, request });
    }
  } else if (isAccepted(before) !== isAccepted(after)) {
    findings.differ({
      subject,
      field: probe.field || 'arguments',
      before: describe(before),
      after: describe(after),
      request,
    });
  }
}

function isListed(subject: string, { surface }: LiveServer): boolean {
  return LIST_NAMES.some((name) => surface[name].items.has(subject));
}

function noteSubjects(findings: Findings, subjects: Set<string>, why: string): void {
  const names = [...subjects];
  const shown = names.length > 5 ? `${names.slice(0, 5).join(', ')} and ${names.length - 5} more` : names.join(', ');
  if (names.length > 0) findings.notChecked.add(`what the handlers of ${shown} receive: ${why}`);
}

export interface Answers {
  server: LiveServer;
  receptions: Reception[];
}

/** Returns the subjects whose handlers were reached, and received the same on both sides. */
export function compareBehaviour(probes: Probe[], before: Answers, after: Answers, findings: Findings): Set<string> {
  const isCrossing = before.server.sdk < after.server.sdk;
  const [reached, raw, unreached, broken] = [
    new Set<string>(),
    new Set<string>(),
    new Set<string>(),
    new Set<string>(),
  ];
  for (const [index, probe] of probes.entries()) {
    const [was, is] = [before.receptions[index] as Reception, after.receptions[index] as Reception];
    const { subject, field, request } = probe;
    const isCompletion = request.method === 'completion/complete';
    // That it is no longer listed, or that it refuses a plain call, is all there is to say.
    if (!isListed(subject, after.server) || broken.has(subject)) continue;
    if (isAccepted(was) && isAccepted(is) && ('raw' in was || 'raw' in is)) {
      if (!isCompletion) raw.add(subject);
      continue;
    }
    if (!isCompletion) (isAccepted(was) ? reached : unreached).add(subject);
    const tolerance = isCrossing && probe.tolerance ? TOLERANCES[probe.tolerance] : undefined;
    if (tolerance?.explains(was, is) && changesBetween(was, is).length > 0) {
      findings.accepted.add(`${tolerance.name}\0${fieldOf(subject, field)}`);
    } else if (!raw.has(subject)) {
      compareReceptions(probe, was, is, findings);
      if (field === '' && isAccepted(was) && !isAccepted(is)) broken.add(subject);
    }
  }
  for (const subject of [...reached, ...raw]) unreached.delete(subject);
  noteSubjects(findings, raw, 'they parse their own arguments, which only a real call (--calls) would run');
  noteSubjects(findings, unreached, 'the original accepted none of the sample arguments');
  findings.skipped = raw.size + unreached.size > 0 ? 'no handler could be compared' : 'nothing is listed on both sides';
  const calls = probes.filter(({ subject }) => reached.has(subject)).length;
  if (reached.size > 0) findings.passed = `${count(calls, 'call')} to ${count(reached.size, 'handler')}`;
  return new Set([...reached].filter((subject) => !findings.differences.some((it) => it.subject === subject)));
}

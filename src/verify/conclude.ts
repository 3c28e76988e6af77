import type { CheckFailure } from './failure.js';
import { mapStrings } from './json.js';
import type { Findings, Verification } from './result.js';

const ORDER = ['access', 'types', 'surface', 'behaviour', 'wire', 'tests', 'route', 'calls'];

/** Groups "reason\0place" by reason. */
function groupAccepted(accepted: string[]): string[] {
  const places = new Map<string, string[]>();
  for (const [reason = '', place = ''] of accepted.map((it) => it.split('\0'))) {
    places.set(reason, [...(places.get(reason) ?? []), place]);
  }
  return [...places].map(([reason, all]) => {
    const more = all.length > 3 ? ` and ${all.length - 3} more` : '';
    return `${reason} (${all.slice(0, 3).join(', ')}${more})`;
  });
}

/** Turns what the checks found into the result, with no value from the environment left in it. */
export function conclude(
  run: Pick<Verification, 'entry' | 'sdk'> & { isComparison: boolean },
  unordered: Findings[],
  failure: CheckFailure | undefined,
  hide: (text: string) => string,
): Verification {
  const findings = unordered.toSorted((a, b) => ORDER.indexOf(a.id) - ORDER.indexOf(b.id));
  const differences = findings.flatMap((it) => it.differences);
  const exitCode = differences.length > 0 ? 1 : (failure?.exitCode ?? 0);
  const verdicts = run.isComparison ? (['same', 'differs'] as const) : (['works', 'fails'] as const);
  const expected: Record<string, number> = {};
  for (const kind of findings.flatMap((it) => it.expected)) expected[kind] = (expected[kind] ?? 0) + 1;
  const hidden = <Value>(value: Value): Value => mapStrings(value, hide);
  return {
    verdict: exitCode === 2 ? 'not-checked' : verdicts[exitCode],
    exitCode,
    entry: run.entry,
    sdk: run.sdk,
    checks: findings.map((it) => it.toCheck()).map((check) => ({ ...check, summary: hide(check.summary) })),
    serving: hidden(findings.flatMap((it) => it.serving)),
    differences: differences.map(({ check, subject, field, before, after, request }) => ({
      check,
      subject: hide(subject),
      field: hide(field),
      before: hidden(before),
      after: hidden(after),
      request: request && { method: request.method, params: hidden(request.params) },
    })),
    expected,
    accepted: hidden(groupAccepted(findings.flatMap((it) => [...it.accepted]))),
    notChecked: hidden(findings.flatMap((it) => [...it.notChecked])),
    problem: failure && { cause: hide(failure.message), stderr: hide(failure.stderr) },
  };
}

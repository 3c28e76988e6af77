import type { ScriptChoice } from '../copies/scripts.js';
import { CheckFailure, inOrder } from '../failure.js';
import type { Findings } from '../result.js';
import type { Side } from '../side.js';

/** Tests that passed on the original must pass after the migration. With no original, they must pass. */
export async function checkTests(
  original: Side | undefined,
  migrated: Side,
  command: ScriptChoice,
  { findings, isOnlyCheck }: { findings: Findings; isOnlyCheck: boolean },
): Promise<void> {
  await inOrder(original?.ready, migrated.ready, original?.stop(), migrated.stop());
  // One side after the other, since tests may take a fixed port.
  const before = await original?.run('test', command);
  if (original && before && !before.succeeded) {
    const advice = original.settings.build ? '' : '; if they need a build, add --build';
    findings.skipped = `they fail on the original too${advice}`;
    if (!isOnlyCheck) return;
    throw new CheckFailure(
      `The tests were the only check, and ${findings.skipped}`,
      original.withoutRoot(before.output),
    );
  }
  const { succeeded, ending, output } = await migrated.run('test', command);
  findings.passed = before ? 'they pass on both sides' : 'they pass';
  if (succeeded) return;
  findings.differ({ subject: 'tests', field: 'result', before: before && 'passed', after: ending });
  throw new CheckFailure(
    before ? 'The tests fail after the migration' : 'The tests fail',
    migrated.withoutRoot(output),
    1,
  );
}

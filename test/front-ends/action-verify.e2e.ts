import { expect, test } from 'vitest';
import { runAction } from '../action/runner.js';
import { createRepository, NOTES } from './projects.js';

test.each([
  ['passed', ''],
  ['could not run', "throw new Error('No database');\n"],
])("the action's verification %s", async (verdict, start) => {
  const root = createRepository({ ...NOTES, 'src/index.ts': start + NOTES['src/index.ts'] });
  const { failed, summary } = await runAction(root, { verify: 'true', entry: 'src/index.ts' }, '');
  expect(summary).toContain(`### Verification ${verdict}`);
  expect(failed).toBe(verdict !== 'passed');
});

import { expect, test } from 'vitest';
import { ruleDocs } from '../../scripts/rule-docs.js';
import { rules } from './migrate.js';

test('docs/rules.md shows every rule as it is', async () => {
  const text = ruleDocs();
  for (const { id } of rules) expect(text).toContain(`\n### ${id}\n`);
  await expect(text).toMatchFileSnapshot('../../docs/rules.md');
});

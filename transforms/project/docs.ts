import type { PackageReport, Rule } from '../../src/rule/rule.js';
import { V1 } from '../../src/sdk/packages.js';
import { filesAroundMigration } from './dependencies.js';

const DOCUMENT = /\.(mdx?|rst|adoc)$/i;
const HISTORY = /(^|\/)(change(log|s)|history|releases?)[^/]*$|(^|\/)\.changeset\//i;

export const docs: Rule = {
  id: 'docs',
  summary: 'Point out docs that show v1',
  details: 'One notice for each Markdown file that names the v1 package. Changelogs are left out.',
  *checkProject(migrated): Iterable<PackageReport> {
    for (const { path, text } of filesAroundMigration(migrated, (it) => DOCUMENT.test(it) && !HISTORY.test(it))) {
      const start = text.indexOf(V1);
      if (start >= 0)
        yield {
          path,
          at: { start, end: start + V1.length },
          message: 'These docs show v1',
          advice: 'Update them to the v2 packages.',
          notice: true,
        };
    }
  },
};

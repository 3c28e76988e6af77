import { replace, type Span } from '../../src/edit/edits.js';
import type { Report } from '../../src/rule/rule.js';
import { V1 } from '../../src/sdk/packages.js';

const COMMAND = new RegExp(
  `\\b(?:npm|pnpm|yarn|bun|deno)[ \\t]+(?:-\\S+[ \\t]+)*(?:install|i|add)\\b(?:[^\\n;&|\`#]|\\\\\\r?\\n)*?\\s((["']?)(npm:)?${V1}(?:@[\\w.^~*-]+)?\\2)(?![\\w/@-])`,
  'dg',
);

/** The commands in a text that install v1, each made to install `packages`. */
export function installCommands(text: string, packages: string[]): (Report & { at: Span })[] {
  return (packages.length > 0 ? [...text.matchAll(COMMAND)] : []).map(({ 3: scheme = '', indices }) => {
    const [start = 0, end = 0] = indices?.[1] ?? [];
    const fix = [replace({ start, end }, packages.map((name) => scheme + name).join(' '))];
    return { at: { start, end }, message: 'This command installs v1', fix };
  });
}

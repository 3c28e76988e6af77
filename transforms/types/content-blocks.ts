import { wrap } from '../../src/edit/edits.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { findSdk, guardsAt } from '../../src/trace/index.js';

const BLOCK = /^Client\.callTool\(\)\.content\[\d*\]$/;
const OWNERS: Record<string, string> = {
  text: 'TextContent',
  data: 'ImageContent',
  mimeType: 'ImageContent',
  resource: 'EmbeddedResource',
};

export const contentBlocks: Rule = {
  id: 'content-blocks',
  summary: 'Say which kind of block is read from the result of `callTool()`',
  details:
    'v1 typed `content` as `unknown`, and `Array.isArray` let any member of its blocks be read. v2 types each kind of block.',
  trigger: /isArray\([^)]*content\)/,
  *check(file): Iterable<Report> {
    const { source, trace } = file;
    if (!source.isTypeScript || source.named('isArray').length === 0) return;
    for (const [name, type] of Object.entries(OWNERS)) {
      for (const { expression: block } of source.accesses(name)) {
        const guards = guardsAt(block).map(({ test }) => test.getText().replaceAll('?.', '.'));
        const isUnchecked =
          guards.some((it) => /^Array\.isArray\(.*content\)$/.test(it)) &&
          !guards.some((it) => it.includes(`${block.getText()}.type`) || it.includes(` in ${block.getText()}`));
        if (isUnchecked && findSdk(trace.shallow(block), BLOCK)?.v1) {
          yield {
            at: block,
            message: 'The blocks of a result are typed in v2',
            fix: [wrap(block, '(', ` as ${file.imports.type(type)})`)],
          };
        }
      }
    }
  },
};

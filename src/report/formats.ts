import type { Outcome } from './outcome.js';

export const FORMATS = ['text', 'diff', 'json', 'markdown', 'github', 'sarif'] as const;

export type Format = (typeof FORMATS)[number];

export async function render(outcome: Outcome, format: Format): Promise<string> {
  switch (format) {
    case 'text':
      return (await import('./text.js')).renderText(outcome);
    case 'diff': {
      const { patchBase, renderDiff } = await import('./diff.js');
      return renderDiff(outcome.plan, patchBase(outcome.plan, outcome.cwd));
    }
    case 'json':
      return (await import('./json.js')).renderJson(outcome);
    case 'markdown':
      return (await import('./markdown.js')).renderMarkdown(outcome);
    case 'github':
      return (await import('./github.js')).renderGithub(outcome);
    case 'sarif':
      return (await import('./sarif.js')).renderSarif(outcome, (await import('../engine.js')).rules);
  }
}

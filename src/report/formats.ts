import type { RunResult } from './run-result.js';

export const FORMATS = ['text', 'diff', 'json', 'markdown', 'github', 'sarif'] as const;

export type Format = (typeof FORMATS)[number];

export async function render(run: RunResult, format: Format): Promise<string> {
  switch (format) {
    case 'text':
      return (await import('./text.js')).renderText(run);
    case 'diff': {
      const { patchBase, renderDiff } = await import('./diff.js');
      return renderDiff(run.plan, patchBase(run.plan, run.cwd));
    }
    case 'json':
      return (await import('./json.js')).renderJson(run);
    case 'markdown':
      return (await import('./markdown.js')).renderMarkdown(run);
    case 'github':
      return (await import('./github.js')).renderGithub(run);
    case 'sarif':
      return (await import('./sarif.js')).renderSarif(run, (await import('../planner/engine.js')).rules);
  }
}

// The fenced code blocks of a Markdown file.
import type { Span } from '../../../src/edit/edits.js';

export interface Block {
  /** The lines between the fences. */
  at: Span;
  language: string;
  /** Without the indentation or quote marks of the list or quote that holds it, and with LF. */
  code: string;
  /** The same lines with other code. */
  write(code: string): string;
}

const FENCED = /^\uFEFF?([ \t>]*)(`{3,}|~{3,})[ \t]*([\w-]*)[^\n`]*?(\r?\n)([\s\S]*?)^[ \t>]*\2[`~]*[ \t]*$/dgm;

export function blocksIn(text: string): Block[] {
  return [...text.matchAll(FENCED)].map(
    ({ 1: margin = '', 3: language = '', 4: eol = '\n', 5: body = '', indices }) => {
      const [start = 0, end = 0] = indices?.[5] ?? [];
      const strip = (line: string): string =>
        line.slice([margin, margin.trimEnd(), ''].find((it) => line.startsWith(it))?.length);
      const original = body.split(/\r?\n/).slice(0, -1);
      const blank = original.find((line) => strip(line) === '') ?? margin.trimEnd();
      return {
        at: { start, end },
        language: language.toLowerCase(),
        code: original.map((line) => `${strip(line)}\n`).join(''),
        write: (code) =>
          code
            .split('\n')
            .slice(0, -1)
            .map((line) => (line ? margin + line : blank) + eol)
            .join(''),
      };
    },
  );
}

import type { TextEdit } from '../plan/plan.js';

const COMPILER_DIRECTIVE = /@ts-(?:expect-error|ignore).*\r?\n(.*)/g;

/** Then the error that the directive silences may end up on another line. */
export function splitsSilencedLine(text: string, edits: TextEdit[]): boolean {
  return [...text.matchAll(COMPILER_DIRECTIVE)].some(({ index, 0: whole, 1: line = '' }) => {
    const [start, end] = [index + whole.length - line.trimStart().length, index + whole.length];
    return edits.some((edit) => edit.start > start && edit.start < end && edit.text.includes('\n'));
  });
}

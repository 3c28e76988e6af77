import { type TextEdit as LineEdit, TextDocument } from 'vscode-languageserver-textdocument';
import type { TextEdit } from '../plan/plan.js';

/** Edits by zero-based line and UTF-16 column. A byte order mark counts only for a reader that keeps it in its text. */
export function lineEdits(text: string, edits: TextEdit[], countsBom = false): LineEdit[] {
  const skipped = !countsBom && text.startsWith('\uFEFF') ? 1 : 0;
  const document = TextDocument.create('', '', 0, text.slice(skipped));
  return edits.map(({ start, end, text: newText }) => ({
    range: { start: document.positionAt(start - skipped), end: document.positionAt(end - skipped) },
    newText,
  }));
}

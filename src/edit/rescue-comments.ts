// A comment can stand between any two tokens, so no rule can foresee them all.
import { ts } from 'ts-morph';
import { dropTest, type Edit, type Span } from './edits.js';
import type { Layout } from './layout.js';

function commentsWithin(text: string, { start, end }: Span): Span[] {
  const scanner = ts.createScanner(
    ts.ScriptTarget.Latest,
    false,
    ts.LanguageVariant.Standard,
    text,
    undefined,
    start,
    end - start,
  );
  const comments: Span[] = [];
  for (let kind = scanner.scan(); kind !== ts.SyntaxKind.EndOfFileToken; kind = scanner.scan()) {
    const isComment = kind === ts.SyntaxKind.SingleLineCommentTrivia || kind === ts.SyntaxKind.MultiLineCommentTrivia;
    if (isComment) comments.push({ start: scanner.getTokenStart(), end: scanner.getTokenEnd() });
  }
  return comments;
}

/** The stretches of what an edit replaces that it does not quote. */
function unquoted(edit: Edit): Span[] {
  const quotes = edit.parts
    .filter((part) => typeof part !== 'string')
    .filter(({ start }) => edit.start <= start && start < edit.end);
  const bounds = [
    edit.start,
    ...quotes.sort((a, b) => a.start - b.start).flatMap(({ start, end }) => [start, end]),
    edit.end,
  ];
  return bounds.flatMap((start, index) => (index % 2 === 0 ? { start, end: bounds[index + 1] as number } : []));
}

/** Puts each comment that an edit would lose behind what the edit writes. */
export function rescueComments(text: string, edits: Edit[], layout: Layout): void {
  const stretches = edits.flatMap((edit) =>
    (edit.layer === 0 ? unquoted(edit) : [])
      .filter(({ start, end }) => /\/[/*]/.test(text.slice(start, end)))
      .map((span) => ({ edit, span })),
  );
  if (stretches.length === 0) return;
  const isDropped = dropTest(edits);
  const written = edits.flatMap(({ parts }) => parts.filter((part) => typeof part === 'string')).join('');
  for (const { edit, span } of stretches) {
    for (const place of commentsWithin(text, span).filter(isDropped)) {
      const comment = text.slice(place.start, place.end);
      if (written.includes(comment)) continue;
      const isOwnLine = edit.parts.length === 0 && layout.lineStart(edit.start) === edit.start;
      const lineBreak = layout.eol + (isOwnLine ? '' : layout.indentAt(edit));
      edit.parts.push(
        isOwnLine ? layout.indentAt(place) : ' ',
        comment,
        isOwnLine || comment.startsWith('//') ? lineBreak : '',
      );
    }
  }
}

// What the passes so far have made of each file, in terms of the file as it was read and as it is now.
import type { TextEdit } from '../plan/plan.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Blocker, Note } from './notes.js';

export interface Revision {
  path: string;
  /** Absent for a new file. */
  before: string | undefined;
  text: string;
  edits: TextEdit[];
  /** The new files that it imports. */
  needs: string[];
  /** `offset` is the note's place in `text`. */
  notes: (Note & { offset: number })[];
  /** Where an offset of `before` ends up. */
  moved(offset: number): number;
}

export type Revisions = ReadonlyMap<string, Revision>;

const growthOf = ({ start, end, text }: TextEdit): number => text.length - (end - start);

/** The edits that do `first` and then `second`, which gives `result`. Those that touch become one. */
export function composeEdits(first: TextEdit[], second: TextEdit[], result: string): TextEdit[] {
  let shift = 0;
  const inBetween = [
    ...first.map((edit) => {
      const start = edit.start + shift;
      shift += growthOf(edit);
      return { start, end: start + edit.text.length, earlier: growthOf(edit), later: 0 };
    }),
    ...second.map((edit) => ({ start: edit.start, end: edit.end, earlier: 0, later: growthOf(edit) })),
  ].sort((a, b) => a.start - b.start);
  const edits: TextEdit[] = [];
  let [earlier, later] = [0, 0];
  for (let index = 0; index < inBetween.length; ) {
    const { start } = inBetween[index] as { start: number };
    const [from, textStart] = [start - earlier, start + later];
    let end = start;
    for (let span = inBetween[index]; span && span.start <= end; span = inBetween[++index]) {
      end = Math.max(end, span.end);
      earlier += span.earlier;
      later += span.later;
    }
    edits.push({ start: from, end: end - earlier, text: result.slice(textStart, end + later) });
  }
  return edits;
}

/** The offset that `revision` moves to `target`. For text that it wrote, that is the nearest one before. */
export function originOf(revision: Revision, target: number): number {
  let shift = 0;
  for (const edit of revision.edits) {
    if (target < edit.start + shift) break;
    if (target < edit.start + shift + edit.text.length) {
      let [best, distance] = [edit.start, Infinity];
      for (let offset = edit.start; offset <= edit.end; offset++) {
        const gap = target - revision.moved(offset);
        if (gap >= 0 && gap < distance) [best, distance] = [offset, gap];
      }
      return best;
    }
    shift += growthOf(edit);
  }
  return target - shift;
}

/** `second` revises the text that `first` leaves. */
function compose(first: Revision, second: Revision): Revision {
  const later = second.notes.map((note) => {
    const start = originOf(first, note.at.start);
    return { ...note, at: { start, end: Math.max(start, originOf(first, note.at.end)) } };
  });
  return {
    ...first,
    text: second.text,
    edits: second.edits.length > 0 ? composeEdits(first.edits, second.edits, second.text) : first.edits,
    needs: [...new Set([...first.needs, ...second.needs])],
    notes: [...first.notes.map((note) => ({ ...note, offset: second.moved(note.offset) })), ...later],
    moved: (offset) => second.moved(first.moved(offset)),
  };
}

export function revised(earlier: Revisions, later: Revisions): Revisions {
  const all = new Map(earlier);
  for (const [path, second] of later) {
    const first = earlier.get(path);
    all.set(path, first ? compose(first, second) : second);
  }
  return all;
}

export function changedPaths(revisions: Revisions): string[] {
  return [...revisions.values()].flatMap(({ path, before, text }) => (text === (before ?? '') ? [] : path));
}

/** The workspace as it is with the revisions made. */
export function workspaceWith(workspace: Workspace, revisions: Revisions): Workspace {
  const fork = workspace.fork();
  for (const path of changedPaths(revisions)) fork.override(path, (revisions.get(path) as Revision).text);
  return fork;
}

/** What blocks in a new file counts against the files that need it. */
export function blockersIn(revisions: Revisions): Blocker[] {
  const all = [...revisions.values()];
  return all.flatMap(({ path, before, notes }) =>
    notes
      .filter(({ blocks }) => blocks)
      .flatMap((note) =>
        before === undefined
          ? all.filter(({ needs }) => needs.includes(path)).map((user) => ({ ...note, path: user.path }))
          : { ...note, path },
      ),
  );
}

/** Where a place in the revised files was before `revisions`. */
export function originIn(revisions: Revisions): (place: { path: string; start: number }) => number {
  return ({ path, start }) => {
    const revision = revisions.get(path);
    return revision ? originOf(revision, start) : start;
  };
}

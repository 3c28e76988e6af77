// What one pass has gathered for one file.
import { applyEdits, EditConflict } from '../edit/apply-edits.js';
import { type Edit, type Span, spanOf } from '../edit/edits.js';
import type { TextEdit } from '../plan/plan.js';
import type { FileContext } from '../rule/file-context.js';
import { type Source, syntaxErrorIn } from '../syntax/source.js';
import { faultNote, type Note } from './notes.js';
import { originOf, type Revision } from './revisions.js';

/** The last result of each source that parsed. An editor plans after every edit, and most results come out the same. */
const soundResults = new WeakMap<Source, string>();

export class Draft {
  notes: Note[] = [];
  readonly needs: string[] = [];
  readonly edits: Edit[];
  private verbatim?: Span[];

  constructor(
    readonly path: string,
    /** Absent for a new file. */
    readonly before: string | undefined,
    /** Present for a source file that a rule works in. */
    readonly file?: FileContext,
  ) {
    this.edits = file?.edits ?? [];
  }

  get isChanging(): boolean {
    return this.edits.length > 0 || this.notes.some(({ status }) => status === 'fixed');
  }

  /** The plain form of edits that are made with no others. */
  flatten(edits: Edit[]): TextEdit[] {
    return this.apply(edits).edits;
  }

  /** Edits that overlap, or that give text which does not parse, are taken back. */
  revision(): Revision {
    const { path, before, needs } = this;
    const made = (edits: Edit[], notes: Note[]): Revision => {
      const {
        text,
        edits: flat,
        moved,
      } = edits.length > 0 ? this.apply(edits) : { text: before ?? '', edits: [], moved: (offset: number) => offset };
      return {
        path,
        before,
        text,
        edits: flat,
        needs,
        moved,
        notes: notes.map((it) => ({ ...it, offset: moved(it.at.start) })),
      };
    };
    const faulty = (what: string, offset: number): Revision =>
      made([], [...this.notes.filter(({ status }) => status !== 'fixed'), faultNote('leftovers', what, offset)]);
    try {
      const revision = made(this.edits, this.notes);
      const source = this.file?.source;
      if (this.edits.length === 0 || (source && soundResults.get(source) === revision.text)) return revision;
      const error = syntaxErrorIn(revision);
      if (source && !error) soundResults.set(source, revision.text);
      if (!error || (before !== undefined && syntaxErrorIn({ path, text: before }))) return revision;
      return faulty(`The migrated code would not parse (${error.reason})`, originOf(revision, error.offset));
    } catch (error) {
      if (error instanceof EditConflict) return faulty('Two fixes overlap here', error.offset);
      throw error;
    }
  }

  private apply(edits: Edit[]): ReturnType<typeof applyEdits> {
    this.verbatim ??= this.file?.source.verbatim.map(spanOf) ?? [];
    return applyEdits(this.before ?? '', edits, this.verbatim);
  }
}

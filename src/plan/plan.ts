/** Replaces `start` to `end` with `text`. Offsets count UTF-16 code units of the file's text, byte order mark included. */
export interface TextEdit {
  start: number;
  end: number;
  text: string;
}

/** Both numbers start at 1. Columns count UTF-16 code units and leave out a byte order mark. */
export interface Position {
  line: number;
  column: number;
}

export interface Range {
  start: Position;
  end: Position;
}

/** `fixed`: the plan does it. `todo`: a person must, so the run is not finished. `notice`: worth knowing. */
export type Status = 'fixed' | 'todo' | 'notice';

export interface Finding {
  rule: string;
  status: Status;
  /** Relative to the plan's root, with forward slashes. */
  path: string;
  /** In the file as it was read. */
  range: Range;
  /** The same place in the file as the plan leaves it. */
  positionAfter: Position;
  /** The cause. Findings with the same cause have the same message. */
  message: string;
  /** A stable id of the cause, where a rule has several. */
  cause?: string;
  /** What to write, where the plan does not do it. */
  advice?: string;
  /** Edits that fix this finding alone and leave the file working with no other change. */
  quickFix?: TextEdit[];
}

export interface FileChange {
  /** Relative to the plan's root, with forward slashes. */
  path: string;
  kind: 'source' | 'config' | 'manifest';
  /** Absent for a new file. */
  before?: string;
  /** Empty for a deleted file. */
  after: string;
  deleted?: true;
  /** Sorted, disjoint edits that turn `before` into `after`. */
  edits: TextEdit[];
  /** The new files of this plan that `after` imports. */
  needs: string[];
}

export interface ZodDecision {
  /** `raise`: a newer zod 4. `upgrade`: from zod 3 to 4. `adapt`: zod 3 stays, behind an adapter. */
  action: 'leave' | 'raise' | 'upgrade' | 'adapt';
  /** One line for the summary. */
  reason: string;
}

/** What happens to one package that uses the SDK. */
export interface PackageOutcome {
  /** The folder of its package.json, relative to the plan's root; `.` for the root itself. */
  folder: string;
  name?: string;
  /** Whether its dependencies change, so that it needs an install. */
  needsInstall: boolean;
  /** Why the whole package stays on v1, if it does. */
  heldBack?: string;
  zod?: ZodDecision;
}

/** A file that uses the SDK and stays as it is. */
export interface HeldFile {
  path: string;
  /** The file with the place that cannot move. It is this one, or one that shares SDK objects with it. */
  because: string;
}

/** What the compiler has checked of a plan. */
export interface TypeCheck {
  /** `partial`: some dependencies are not installed, so errors that involve them cannot be seen. */
  status: 'full' | 'partial' | 'off';
  files: number;
  /** How many places were changed to make an error go. */
  repairs: number;
}

/** Files that we could not lay out as the project's formatter would, and the command that does. */
export interface Unformatted {
  /** Where to run the command, relative to the plan's root. */
  folder: string;
  /** The program and its arguments. */
  command: string[];
  paths: string[];
}

/** Everything that a run would do, as plain data. */
export interface Plan {
  /** The absolute path of the project: the workspace root, or else the nearest package. */
  root: string;
  /** In the order in which to write them: new files, then sources, with manifests last. */
  changes: FileChange[];
  findings: Finding[];
  packages: PackageOutcome[];
  held?: HeldFile[];
  typecheck?: TypeCheck;
  unformatted?: Unformatted[];
  /** Whether `stateless` would find serving code to convert. */
  statelessApplies: boolean;
}

export interface PlanOptions {
  /** Apply just these rules. What the others would fix is reported as left to do. */
  only?: string[];
  skip?: string[];
  /** Overrides the decision between keeping zod 3 and moving to zod 4. */
  zod?: 'keep' | 'upgrade';
  /** Migrate the rest of a package even where a part of it must stay on v1. */
  partial?: boolean;
  /** Also move the serving code to the 2026-07-28 protocol. */
  stateless?: boolean;
  /** Default: true. With false, no compiler checks the plan, and no type error is repaired. */
  typecheck?: boolean;
  /** Default: true. With false, nothing is laid out for the project's formatter, and no imports are sorted. */
  formatting?: boolean;
  /** Counts the files of each step. */
  onProgress?: (done: number, total: number, step: 'plan' | 'check') => void;
}

import { posix } from 'node:path';
import type { FileChange, Finding, PackageOutcome, Plan } from '../plan/plan.js';

/** The part of a plan that a front end with a single file in hand can use. */
export interface FileShare {
  /** Absent if the file stays as it is. */
  change?: FileChange;
  /** Why the file stays as it is although it needs migrating. */
  obstacle?: string;
  findings: Finding[];
}

export function packageOf({ packages }: Plan, path: string): PackageOutcome | undefined {
  const depth = ({ folder }: PackageOutcome): number => (folder === '.' ? 0 : folder.length);
  const around = packages.filter(({ folder }) => folder === '.' || path.startsWith(`${folder}/`));
  return around.sort((a, b) => depth(b) - depth(a))[0];
}

export function shareOf(plan: Plan, path: string, text: string): FileShare {
  const findings = plan.findings.filter((finding) => finding.path === path);
  const change = plan.changes.find((candidate) => candidate.path === path);
  if (change?.deleted) return { findings, obstacle: 'the migration deletes this file' };
  if (change && change.needs.length > 0) {
    return { findings, obstacle: `its migration needs a new file, ${change.needs.join(', ')}` };
  }
  const heldBack = !change && text.includes('@modelcontextprotocol/sdk') && packageOf(plan, path)?.heldBack;
  return { change, findings, obstacle: heldBack ? `its package stays on v1: ${heldBack}` : undefined };
}

/** What no edit of a source file can do: the manifests and configuration that the plan changes. */
export function projectNote({ changes }: Plan): string | undefined {
  const paths = changes.filter(({ kind }) => kind !== 'source').map(({ path }) => path);
  if (paths.length === 0) return undefined;
  const names = paths.length > 3 ? [...new Set(paths.map((path) => posix.basename(path)))] : paths;
  return `${names.join(', ')} must change too. Run mcp-migrate on the project to finish.`;
}

/** One line for each thing about this file that a person should know. */
export function fileNotes({ change, obstacle, findings }: FileShare, label: string): string[] {
  const places = findings
    .filter(({ status }) => status !== 'fixed')
    .map(({ status, range, positionAfter, message, advice }) => {
      const { line, column } = change ? positionAfter : range.start;
      const kind = status === 'todo' ? 'left to do' : 'notice';
      return `${label}:${line}:${column}: ${kind}: ${message}${advice ? ` (${advice})` : ''}`;
    });
  return obstacle ? [`${label} is left as it is: ${obstacle}. Run mcp-migrate on the project.`, ...places] : places;
}

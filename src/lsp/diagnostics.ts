import { type Diagnostic, DiagnosticSeverity, type Position, Range } from 'vscode-languageserver/node';
import type { Finding, Position as PlanPosition, Status } from '../plan/plan.js';
import { fullMessage } from '../report/locations.js';
import { type FileShare, shareOf } from '../report/one-file.js';
import type { OpenFile } from './open-files.js';

export const SOURCE = 'mcp-migrate';

// The code works as it is, on v1, so nothing is an error.
const SEVERITIES: Record<Status, DiagnosticSeverity> = {
  todo: DiagnosticSeverity.Warning,
  fixed: DiagnosticSeverity.Warning,
  notice: DiagnosticSeverity.Information,
};

export function shareOfOpen({ project, path, document }: OpenFile): FileShare {
  return shareOf(project.plan(), path, document.getText());
}

export function diagnosticOf({ document }: OpenFile, finding: Finding): Diagnostic {
  const bom = document.getText().startsWith('\uFEFF') ? 1 : 0;
  const at = ({ line, column }: PlanPosition): Position => ({
    line: line - 1,
    character: column - 1 + (line === 1 ? bom : 0),
  });
  return {
    range: { start: at(finding.range.start), end: at(finding.range.end) },
    severity: SEVERITIES[finding.status],
    source: SOURCE,
    code: finding.rule,
    message: finding.status === 'todo' ? `To do by hand: ${fullMessage(finding)}` : fullMessage(finding),
  };
}

export function diagnosticsOf(file: OpenFile): Diagnostic[] {
  const { findings, obstacle } = shareOfOpen(file);
  const diagnostics = findings.map((finding) => diagnosticOf(file, finding));
  if (!obstacle) return diagnostics;
  const range = diagnostics[0]?.range ?? Range.create(0, 0, 0, 0);
  const message = `This file cannot be migrated on its own: ${obstacle}`;
  return [...diagnostics, { range, severity: DiagnosticSeverity.Information, source: SOURCE, message }];
}

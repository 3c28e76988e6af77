// The compiler's errors, as places in the project's texts.
import { posix } from 'node:path';
import type { Span } from '../edit/edits.js';
import { SCOPE } from '../sdk/packages.js';
import type { Project } from '../workspace/project.js';
import type { Compiler, Diagnostic } from './compiler.js';
import { absolute, overlayOf } from './overlay.js';
import { type Coverage, type Program, programsOf } from './programs.js';

export interface CompileError extends Span {
  /** For an error inside v2's own declarations, the tsconfig that has them checked. */
  path: string;
  code: number;
  /** The compiler's message, and below it each reason that it gives. */
  lines: string[];
  coverage: Coverage;
  /** Whether the compiler points to one of v2's declarations, or names one of its types. */
  involvesSdk: boolean;
}

const SDK_OBJECT =
  '(Mcp)?Server|Client|(Server|Client|Base)Context|\\w+(Server|Client)Transport|InMemoryTransport|Registered(Tool|Prompt|Resource)|(Protocol|Sdk|SdkHttp|OAuth)Error';
const LACKED_BY_SDK = new RegExp(`on type '(${SDK_OBJECT}|typeof import\\("[^"]*${SCOPE}/[^"]*"[^)]*\\))'`);
const NAMES_SDK = new RegExp(
  `${SCOPE}/|\\b(${SDK_OBJECT}|StandardSchema\\w*|\\w+(Request|Notification)Method|InputRequiredResult)\\b`,
);
const LACKS_MEMBER = [2339, 2551];
/** Beside the grammar's own, below 2000: names that are undeclared, declared twice or not exported, and bad assignments. */
const INVALID_CODE = [2300, 2304, 2305, 2364, 2393, 2440, 2448, 2451, 2459, 2552, 2588, 2632, 2724, 2777, 2779, 18004];

/** Whether the code would fail when it is loaded or run, and not only in a compiler. */
export function failsWhenRun({ code, lines }: CompileError): boolean {
  if (LACKS_MEMBER.includes(code)) return LACKED_BY_SDK.test(lines[0] ?? '');
  return code < 2000 || (code >= 8000 && code < 8020) || INVALID_CODE.includes(code);
}

function linesOf({ text, messageChain = [] }: Diagnostic): string[] {
  return [text, ...messageChain.flatMap(linesOf)];
}

function errorOf(project: Project, program: Program, diagnostic: Diagnostic): CompileError {
  const { fileName = '', pos, end, code, relatedInformation = [] } = diagnostic;
  const path = posix.relative(absolute(project, '.'), fileName);
  const lines = linesOf(diagnostic).map((line) => line.replaceAll(`${absolute(project, '.')}/`, ''));
  const coverage = program.coverage.get(path);
  if (!coverage)
    return { path: program.config?.path ?? path, start: 0, end: 0, code, lines, coverage: 'typed', involvesSdk: true };
  // The compiler does not count a byte order mark.
  const shift = project.workspace.read(path)?.text.startsWith('\uFEFF') ? 1 : 0;
  const involvesSdk =
    lines.some((line) => NAMES_SDK.test(line)) || relatedInformation.some((it) => it.fileName?.includes(SCOPE));
  return { path, start: pos + shift, end: end + shift, code, lines, coverage, involvesSdk };
}

export function compileErrors(compiler: Compiler, project: Project, paths: Iterable<string>): CompileError[] {
  const programs = programsOf(project, paths);
  if (programs.length === 0) return [];
  return compiler
    .check(overlayOf(project), programs)
    .flatMap((diagnostics, index) => diagnostics.map((it) => errorOf(project, programs[index] as Program, it)))
    .filter((error) => error.coverage !== 'untyped' || failsWhenRun(error));
}

import { join, posix } from 'node:path';
import { count } from '../../report/run-result.js';
import { runTool } from '../../runtime/process-group.js';
import { findInstalled } from '../../workspace/installed.js';
import { readJson } from '../../workspace/package.js';
import type { Workspace } from '../../workspace/workspace.js';
import { inOrder } from '../failure.js';
import { objectOr } from '../json.js';
import type { Findings } from '../result.js';
import type { Side } from '../side.js';

/** After a syntax error, TypeScript checks no types. */
const SYNTAX_ERROR = /^TS(100\d|1109|1128|1160|1161|1434)$/;

interface TypeFault {
  /** Empty for an error in the settings. */
  path: string;
  position: string;
  code: string;
  message: string;
  /** The line of source that it is on. */
  line: string;
}

type Listing = { files?: string[]; include?: string[]; references?: { path: string }[] };

type TypeReport = { version: string; faults: TypeFault[] } | { whyNot: string };

/** The tsconfig files of the entry and of the packages that it uses. One that only lists others stands for those. */
function configsOf(side: Side): string[] {
  const nearest = [
    side.entry?.source ?? side.entries.owner.manifestPath,
    ...side.packages.slice(1).map((it) => it.manifestPath),
  ].map((it) => side.tsconfigFor(it));
  return [...new Set(nearest)].flatMap((path) => {
    if (path === undefined) return [];
    const { files, include, references } = readJson<Listing>(side.copy.project.workspace, path) ?? {};
    if (!references || files?.length !== 0 || include?.length) return [path];
    const referenced = references.map((it) => posix.join(posix.dirname(path), it.path));
    return referenced.map((it) => (it.endsWith('.json') ? it : posix.join(it, 'tsconfig.json')));
  });
}

function parseFaults(output: string, workspace: Workspace): TypeFault[] {
  const pattern = /^(?:(.+)\((\d+),(\d+)\): )?error (TS\d+): (.*)$/gm;
  return [...output.matchAll(pattern)].map(([, path = '', line = '0', column, code = '', message = '']) => {
    const source = workspace.read(path)?.text.split('\n') ?? [];
    return { path, position: `${line}:${column}`, code, message, line: source[Number(line) - 1]?.trim() ?? '' };
  });
}

async function typeCheck(side: Side): Promise<TypeReport> {
  await side.ready;
  const { root } = side.copy;
  const configs = configsOf(side);
  if (configs.length === 0) return { whyNot: 'the project has no tsconfig.json' };
  const typescript = findInstalled('typescript', join(root, side.entries.owner.folder));
  if (!typescript) return { whyNot: 'the project does not depend on typescript' };
  const tsc = join(typescript.path, String(objectOr(typescript.manifest.bin).tsc));
  const faults: TypeFault[] = [];
  for (const config of configs) {
    const { env, signal } = side.settings;
    side.step(`Checking the types of ${config}`);
    const args = [tsc, '--project', config, '--noEmit', '--emitDeclarationOnly', 'false', '--pretty', 'false'];
    const { succeeded, ending, output } = await runTool(process.execPath, args, { cwd: root, env, signal });
    const found = side.withoutRoot(parseFaults(output, side.copy.project.workspace));
    if (!succeeded && found.length === 0) return { whyNot: `tsc ${ending}: ${output.trim().split('\n')[0]}` };
    faults.push(...found);
  }
  return { version: typescript.manifest.version ?? '', faults };
}

/** An old error may have moved, and may now name other types or stand on a rewritten line, but not both. */
function newFaults(before: TypeFault[], after: TypeFault[]): TypeFault[] {
  const unmatched = new Set(before);
  const isNewBy = (key: 'message' | 'line') => (fault: TypeFault) => {
    const old = [...unmatched].find((it) => it.path === fault.path && it.code === fault.code && it[key] === fault[key]);
    return !old || !unmatched.delete(old);
  };
  return after.filter(isNewBy('message')).filter(isNewBy('line'));
}

/** Reports the errors that only the migrated side has, under the project's own TypeScript and tsconfig. */
export async function checkTypes(original: Side, migrated: Side, findings: Findings): Promise<void> {
  const [before, after] = await inOrder(typeCheck(original), typeCheck(migrated));
  if ('whyNot' in before || 'whyNot' in after) {
    findings.skipped = 'whyNot' in before ? before.whyNot : (after as { whyNot: string }).whyNot;
    return;
  }
  const blocker = before.faults.find(({ path, code }) => /^$|\.json$/.test(path) || SYNTAX_ERROR.test(code));
  if (blocker) {
    findings.skipped = `on the original, tsc stops at ${blocker.code}: ${blocker.message}`;
    return;
  }
  for (const { path, position, code, message } of newFaults(before.faults, after.faults)) {
    findings.differ({ subject: path ? `${path}:${position}` : 'tsconfig.json', field: code, after: message });
  }
  const old = after.faults.length > 0 ? `, beside ${count(after.faults.length, 'old one')}` : '';
  findings.passed = `no new errors under TypeScript ${after.version}${old}`;
}

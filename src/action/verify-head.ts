import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { collectHeader, collectRoute } from '../cli/server-options.js';
import { runVerifier, type VerifyFlags } from '../cli/verify-command.js';
import type { Plan } from '../plan/plan.js';
import { UsageError } from '../plan/usage-error.js';
import type { RunResult } from '../report/run-result.js';
import { git } from '../runtime/git.js';
import { SCOPE, V1 } from '../sdk/packages.js';
import { commandInput, flagInput, input, listInput, workflowEvent } from './inputs.js';

const V1_SPECIFIER = `['"]${V1}`;

/** What the inputs ask of the verifier, or undefined if it is not to run. */
export function verifyFlags(): VerifyFlags | undefined {
  const flags = {
    entry: input('entry') || undefined,
    envFile: input('env-file') || undefined,
    header: listInput('header')?.reduce<Record<string, string>>((all, line) => collectHeader(line, all), {}),
    route: listInput('route')?.reduce<string[]>((all, path) => collectRoute(path, all), []),
    test: commandInput('test'),
    build: commandInput('build'),
  };
  if (flagInput('verify')) return flags;
  const stray = ['against', 'header', 'route', 'env-file'].find(input) ?? ['test', 'build'].find(commandInput);
  if (stray) throw new UsageError(`The input "${stray}" needs verify: true`);
  return undefined;
}

/** A checkout has only one commit unless it was asked for more. */
function fetched(revision: string, root: string): string {
  const commitOf = (name: string): string | undefined =>
    git(['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`], root);
  const fetch = (): string | undefined => {
    const depth = git(['rev-parse', '--is-shallow-repository'], root) === 'true' ? ['--depth=1'] : [];
    const args = ['fetch', '--no-tags', ...depth, '--end-of-options', 'origin', revision.replace(/^origin\//, '')];
    return git(args, root, { GIT_TERMINAL_PROMPT: '0' }) === undefined ? undefined : commitOf('FETCH_HEAD');
  };
  const commit = commitOf(revision) ?? commitOf(`origin/${revision}`) ?? fetch();
  if (commit) return commit;
  throw new UsageError(
    `${revision} is not in the checkout, and could not be fetched. Give actions/checkout "fetch-depth: 0"`,
  );
}

/** Whether a manifest or a source has left v1 for v2 since `base`. */
function hasMigratedSince(base: string, root: string): boolean {
  const filesWith = (pattern: string, ...revision: string[]): string[] => {
    const args = ['grep', '-lzE', pattern, ...revision, '--', '*package.json', '*.[jt]s', '*.[cm][jt]s', '*.[jt]sx'];
    const paths = git(args, root)?.split('\0').filter(Boolean) ?? [];
    return paths.map((path) => path.slice(revision.length > 0 ? base.length + 1 : 0));
  };
  const v2 = `['"]${SCOPE}/(server|client|core|node|express|server-legacy)['"/]`;
  const wereOnV2 = filesWith(v2, base);
  const onV1 = filesWith(V1_SPECIFIER, base);
  const hasLeftV1 = filesWith(V1_SPECIFIER).length < onV1.length;
  return hasLeftV1 || (onV1.length > 0 && filesWith(v2).some((path) => !wereOnV2.includes(path)));
}

/** The revision to compare the head with: the one that is named, or the base of the migration's own pull request. */
function revisionToCompare(root: string): string | undefined {
  if (input('against')) return fetched(input('against'), root);
  const event = workflowEvent();
  const sha = event.pull_request?.base?.sha ?? event.merge_group?.base_sha;
  // With no v2 in the head there is no migration to check, so the base need not be at hand.
  const hasV2 = git(['grep', '-qE', `"${SCOPE}/(server|client|core)"`, '--', '*package.json'], root) !== undefined;
  const base = sha && hasV2 ? fetched(sha, root) : undefined;
  return base && hasMigratedSince(base, root) ? base : undefined;
}

/** Verifies the migration that the pull request makes, or else the one that `plan` would. */
export async function verifyHead(plan: Plan, flags: VerifyFlags): Promise<RunResult['verification']> {
  const { renderVerification, withoutOutput } = await import('../verify/verify.js');
  const against = revisionToCompare(plan.root);
  const [path, ...others] = listInput('paths') ?? [];
  const isOnePackage = others.length === 0 && path !== undefined && existsSync(join(path, 'package.json'));
  const entry = flags.entry ?? (against && isOnePackage ? path : undefined);
  const result = await runVerifier({ ...flags, entry }, against ? { against } : { plan });
  // Only the log gets what the server printed, and no line of that may count as a workflow command.
  const token = randomUUID();
  process.stdout.write(`::stop-commands::${token}\n${renderVerification(result)}::${token}::\n`);
  const compared = against ? `Compared with ${against.slice(0, 12)}\n` : '';
  return { exitCode: result.exitCode, report: compared + renderVerification(withoutOutput(result)) };
}

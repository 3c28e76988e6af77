// Turns "Migrate this file" and "Migrate this package" into edits, from the checked plan.
import { posix } from 'node:path';
import type { CancellationToken, CodeAction, Connection } from 'vscode-languageserver/node';
import type { FileChange, PackageOutcome, Plan } from '../plan/plan.js';
import { packageOf, shareOf } from '../report/one-file.js';
import { isInside } from '../workspace/package.js';
import type { OpenFiles, Place } from './open-files.js';
import { withProgress } from './progress.js';
import type { Project } from './project.js';
import type { Summary } from './protocol.js';
import { plainSummary, summaryOf, summaryOfApplied, summaryOfFile } from './summary.js';
import { type Client, unsupported, workspaceEdit } from './workspace-edit.js';

/** An editor runs it after the edit of an action, and it shows the summary. */
export const REPORT_COMMAND = 'mcp-migrate.report';

/** The `data` of an action. `uri` is any file of the package, open or not. */
export interface Target {
  uri: string;
  isOneFile?: boolean;
}

interface Offer {
  changes: FileChange[];
  summary: Summary;
}

type Check = (folder: string, added?: FileChange[]) => Promise<Plan>;

function hasWorkIn({ changes, findings, held = [] }: Plan, folder: string): boolean {
  return [...changes, ...findings, ...held].some(({ path }) => isInside(path, folder));
}

export class Migrations {
  /** The plan behind the package edit that was handed out last. */
  readonly offered = new WeakMap<Project, Plan>();
  /** The packages of an edit that was applied in part. The run that completes it has to ask for their install. */
  private readonly unsettled = new WeakMap<Project, PackageOutcome[]>();

  constructor(
    private readonly connection: Connection,
    private readonly files: OpenFiles,
    private readonly client: Client,
  ) {}

  /** Where there is no edit to make, the action comes back disabled. Its command tells the outcome either way. */
  async resolve(action: CodeAction, token: CancellationToken): Promise<CodeAction> {
    const target: Target | undefined = action.data;
    if (action.edit || !target?.uri) return action;
    const place = this.files.get(target.uri) ?? this.files.locate(target.uri);
    const { project } = place;
    const plan: Check = (folder, added) =>
      withProgress(this.connection, action.title, token, (progress) => project.checkedPlan(folder, progress, added));
    const { changes, summary } = await (target.isOneFile
      ? this.ofFile(place, plan)
      : this.ofPackage(place, plan)
    ).catch(
      (error: Error): Offer => ({
        changes: [],
        summary:
          error.name === 'AbortError'
            ? plainSummary('done', 'The migration was cancelled')
            : plainSummary('failed', `Nothing was migrated: ${error.message}`),
      }),
    );
    const isPackageEdit = changes.length > 0 && !target.isOneFile;
    const command = { title: action.title, command: REPORT_COMMAND, arguments: [summary, isPackageEdit && target.uri] };
    if (changes.length === 0) return { ...action, command, disabled: { reason: summary.message } };
    return { ...action, command, edit: workspaceEdit(this.client, this.files, project, changes) };
  }

  /** Compares the project with the edit that was handed out last. */
  async applied(project: Project): Promise<Summary | null> {
    const plan = this.offered.get(project);
    if (!plan) return null;
    const summary = await summaryOfApplied(project, plan);
    this.unsettled.set(project, summary.state === 'missing' ? plan.packages : []);
    return summary;
  }

  private async ofFile({ project, path }: Place, check: Check): Promise<Offer> {
    const plan = await check('.');
    const { change, obstacle = 'it has nothing that can be migrated' } = shareOf(
      plan,
      path,
      project.textOf(path) ?? '',
    );
    if (change) return { changes: [change], summary: summaryOfFile(plan, path) };
    return { changes: [], summary: plainSummary('unfinished', `${path} is left as it is: ${obstacle}`) };
  }

  private async ofPackage({ project, path }: Place, check: Check): Promise<Offer> {
    const member = project.memberAround(path);
    const whole = project.quickPlan();
    // A member that gets the SDK from a manifest above it moves together with that one.
    const folder = (hasWorkIn(whole, member) && packageOf(whole, path)?.folder) || member;
    const lost = this.lostFiles(project).filter((it) => isInside(it.path, folder));
    const checked = await check(folder, lost);
    const owed = (this.unsettled.get(project) ?? []).filter((it) => it.needsInstall && isInside(it.folder, folder));
    const packages = [
      ...checked.packages.filter((it) => it.heldBack || !owed.some((other) => other.folder === it.folder)),
      ...owed,
    ];
    const plan = { ...checked, packages, changes: [...lost, ...checked.changes] };
    if (member !== '.' && !hasWorkIn(plan, member)) {
      const message = `There is nothing to migrate: the package in ${member} does not use the MCP SDK v1`;
      return { changes: [], summary: plainSummary('done', message) };
    }
    const refusal = unsupported(this.client, plan.changes);
    if (refusal) return { changes: [], summary: plainSummary('failed', refusal) };
    this.offered.set(project, plan);
    return { changes: plan.changes, summary: await summaryOf(project, plan) };
  }

  /** The new files of the last edit that were left out, and that no plan can make again from the migrated code. */
  private lostFiles(project: Project): FileChange[] {
    const importers = project
      .quickPlan()
      .findings.filter(({ rule, status }) => rule === 'missing-modules' && status === 'todo')
      .map(({ path }) => project.textOf(path) ?? '');
    return (this.offered.get(project)?.changes ?? []).filter(
      ({ path, before }) =>
        before === undefined &&
        project.textOf(path) === undefined &&
        importers.some((text) => text.includes(`/${posix.parse(path).name}`)),
    );
  }
}

import { count } from '../report/run-result.js';
import type { Call } from '../runtime/messages.js';
import { REFUSAL } from './checks/access.js';
import { type Answers, compareBehaviour, runProbes } from './checks/behaviour.js';
import { type Probe, planProbes } from './checks/probes.js';
import { isBlank } from './checks/read-surface.js';
import { checkRealCalls } from './checks/real-calls.js';
import { checkAccessAlone, checkServing, hasOwnServing } from './checks/serving.js';
import { checkSurface, compareSurfaces, describeSurfaces } from './checks/surface.js';
import { compareTrials } from './checks/trials.js';
import { wireTrials } from './checks/wire.js';
import { CheckFailure, inOrder } from './failure.js';
import { type CheckId, Findings, type Verification } from './result.js';
import { refinementLiterals } from './schema/refinement-literals.js';
import { type LiveServer, openSession, type Session } from './session.js';
import type { Side } from './side.js';

/** When the project's own serving code must speak 2026-07-28. */
export type ModernNeed = 'always' | 'if-converted' | 'never';

/** The checks that need the servers running. */
export class ServerChecks {
  readonly findings = new Map<CheckId, Findings>();
  readonly sdk: Verification['sdk'] = {};
  /** Whether the servers run, but list no tool, prompt or resource. */
  isBlank = false;
  /** For each server of the original, what it was sent and how it answered. */
  private readonly baselines: { probes: Probe[]; answers: Answers }[] = [];

  constructor(
    private readonly original: Side | undefined,
    private readonly migrated: Side,
    private readonly options: { calls?: Call[]; modern: ModernNeed },
  ) {
    for (const id of ['surface', 'behaviour', 'wire'] as const) if (original || id !== 'behaviour') this.of(id);
    if (options.modern === 'always') this.of('route');
    if (options.calls) this.of('calls');
  }

  async run(): Promise<void> {
    const [before, after] = await this.openBoth().catch((error) => this.salvage(error));
    Object.assign(this.sdk, { before: before?.servers[0]?.sdk, after: after.servers[0]?.sdk });
    if (before) this.compareProcesses(before, after);
    const known: Call[] = [];
    for (const [index, server] of after.servers.entries()) {
      const counterpart = before?.servers[index];
      if (counterpart || !before) known.push(await this.checkServer(counterpart, server));
    }
    this.isBlank = [before, after].every((it) => !it || it.servers.every(({ surface }) => isBlank(surface)));
    if (this.isBlank) this.of('surface').skipped = 'the server lists nothing';
    else this.of('surface').passed = describeSurfaces(after.servers);
    const eras = this.sdk.after === 2 && !after.servers[0]?.isBundled ? 'in both eras' : 'in the 2025 era';
    this.of('wire').passed = `as mcp-migrate hosts it: raw HTTP ${eras}, and the official client`;
    const { calls, modern } = this.options;
    const mustBeModern = modern === 'if-converted' ? after.servers.some((it) => it.hasFactory) : modern === 'always';
    if (calls) after.side.settings.onStep('Making the real calls');
    if (calls) await checkRealCalls(before, after, calls, this.of('calls'));
    // Start-up code may take a lock, so no side runs twice at once.
    await inOrder(before?.side.stop(), after.side.stop());
    if (before) await this.forgiveWhatVaries(before.side);
    if (known[0] && hasOwnServing({ before, after, mustBeModern })) {
      await checkServing({ before, after, known: known[0], mustBeModern, of: (id) => this.of(id) });
    }
  }

  private of(id: CheckId): Findings {
    const findings = this.findings.get(id) ?? new Findings(id);
    this.findings.set(id, findings);
    return findings;
  }

  /** An original that lets nobody in shows no server, but it still shows whom the migrated side must keep out. */
  private async salvage(error: unknown): Promise<never> {
    const { original, migrated } = this;
    if (
      original &&
      error instanceof CheckFailure &&
      error.exitCode === 2 &&
      error.routes &&
      REFUSAL.test(error.message)
    ) {
      await inOrder(original.stop(), migrated.stop());
      await checkAccessAlone(original, migrated, error.routes, this.of('access'));
    }
    throw error;
  }

  /** Goes on to the next likely entry for as long as one runs well but offers no server. */
  private async openBoth(attempt = 0): Promise<[Session | undefined, Session]> {
    const { original, migrated } = this;
    try {
      return await inOrder(original && openSession(original), openSession(migrated));
    } catch (error) {
      const next = migrated.entries.candidates[attempt + 1];
      const isNotFound = error instanceof CheckFailure && error.isNotFound && error.exitCode === 2;
      if (!isNotFound || error.routes?.length || next === undefined) throw error;
      await inOrder(original?.stop(), migrated.stop());
      migrated.entry = next;
      if (original) original.entry = original.entries.candidates[attempt + 1] ?? next;
      return this.openBoth(attempt + 1);
    }
  }

  private compareProcesses(before: Session, after: Session): void {
    const [was, is] = [before, after].map(({ servers }) => count(servers.length, 'server'));
    if (was !== is) this.of('surface').differ({ subject: 'entry', field: 'servers', before: was, after: is });
    const [usedToServe, serves] = [before, after].map(({ servers }) =>
      servers[0]?.serving.replace('serveStdio', 'stdio'),
    );
    if (usedToServe !== serves && [usedToServe, serves].includes('stdio')) {
      this.of('wire').differ({ subject: 'entry', field: 'served through', before: usedToServe, after: serves });
    }
    const printed = after.side.withoutRoot(after.host.output.stdout);
    if (serves === 'stdio' && printed !== '' && before.host.output.stdout === '') {
      this.of('wire').differ({
        subject: 'entry',
        field: 'stdout, which belongs to the protocol',
        before: '',
        after: printed,
      });
    }
  }

  /** Returns a call that the server accepts. */
  private async checkServer(before: LiveServer | undefined, after: LiveServer): Promise<Call> {
    const reference = before ?? after;
    const failure = before?.surface.handshake.error ?? before?.surface.tools.failure;
    if (failure) throw new CheckFailure(`The original cannot list its tools: ${failure.message}`);
    const programs = this.original ? [this.original.program(), this.migrated.program()] : [];
    const probes = await planProbes(reference, before && after.surface, refinementLiterals(programs));
    this.migrated.settings.onStep(`Making ${count(probes.length, 'sample call')}`);
    const [was, is] = await inOrder(before && runProbes(before, probes), runProbes(after, probes));
    if (before && was) {
      const answers = { server: before, receptions: was };
      this.baselines.push({ probes, answers });
      const proven = compareBehaviour(probes, answers, { server: after, receptions: is }, this.of('behaviour'));
      compareSurfaces(before, after, proven, this.of('surface'));
    } else {
      checkSurface(after, this.of('surface'));
    }
    const isAcceptedByBoth = (index: number): boolean => [was ?? is, is].every((it) => 'received' in (it[index] ?? {}));
    const probe = probes.find(({ request }, index) => request.method === 'tools/call' && isAcceptedByBoth(index));
    const known = probe?.request ?? { method: 'ping' };
    const tryWire = (server: LiveServer): ReturnType<typeof wireTrials> =>
      server.during('answering over HTTP', wireTrials(server, known, this.migrated.settings.signal));
    compareTrials(...(await inOrder(before && tryWire(before), tryWire(after))), this.of('wire'));
    return known;
  }

  /** A value such as a timestamp or a random id differs between two runs of the original too, so it says nothing. */
  private async forgiveWhatVaries(original: Side): Promise<void> {
    const both = [this.of('surface'), this.of('behaviour')];
    const mayVary = ({ before, after }: { before?: unknown; after?: unknown }): boolean =>
      typeof before === typeof after &&
      ['string', 'number'].includes(typeof before) &&
      before !== 'accepted' &&
      after !== 'accepted';
    if (!both.some(({ differences }) => differences.some(mayVary))) return;
    const { servers } = await openSession(original);
    const varying = new Findings('surface');
    for (const [index, { probes, answers }] of this.baselines.entries()) {
      const server = servers[index] ?? answers.server;
      compareBehaviour(probes, answers, { server, receptions: await runProbes(server, probes) }, varying);
      compareSurfaces(answers.server, server, new Set(), varying);
    }
    await original.stop();
    for (const findings of both) {
      const forgiven = findings.differences.filter((difference) => mayVary(difference) && varying.has(difference));
      findings.differences = findings.differences.filter((difference) => !forgiven.includes(difference));
      for (const { subject, field } of forgiven)
        findings.notChecked.add(`${subject}, ${field}: it varies from run to run`);
    }
  }
}

import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { assertCompiles, assertComplete } from './complete.js';
import { generate, type ShapeName } from './generate/shapes.js';
import { BIN, type Cost, freshFolder, inTurn, measure, median, writeDraft } from './measure.js';
import { judged, printRow, startTable } from './table.js';

/** The least that the peer's CPU time over ours may be, with the type check and without. */
const TARGETS: Partial<Record<ShapeName, [checked: number, unchecked: number]>> = {
  small: [1.5, 4],
  typical: [2.5, 7],
  monorepo: [3, 10],
  dense: [5, 12],
  wide: [5, 25],
};
const REAL_TARGET = 3;
const REAL_MEDIAN_TARGET = 4;
/** The first of those is for the larger projects: those that take the peer this many seconds. */
const LARGER_SECONDS = 3;
const TSC = 'node_modules/typescript/bin/tsc';

export interface Settings {
  shapes: ShapeName[];
  seed: number;
  rounds: number;
}

function ratio(theirs: number, ours: number, target = 0): string {
  return judged(`${(theirs / ours).toFixed(1)}×${target ? ` (${target}×)` : ''}`, theirs / ours >= target);
}

const run = (root: string, ...flags: string[]): Cost => measure([process.execPath, BIN, ...flags], root, [0, 1]);

function runPeer(peer: string, root: string): Cost {
  return measure([process.execPath, peer, 'v1-to-v2', '.'], root);
}

export function compareShapes(peer: string, { shapes, seed, rounds }: Settings): void {
  const columns = ['Peer, s', 'Checked, s', 'Ratio (target)', 'Unchecked, s', 'Ratio (target)'];
  startTable('Generated projects', ['Shape', 'Files', ...columns, 'Peer MB', 'Checked MB', 'Unchecked MB']);
  for (const shape of shapes) {
    const draft = generate(shape, seed);
    let root = '';
    const { theirs, checked, unchecked } = inTurn(rounds, {
      theirs: () => runPeer(peer, writeDraft(draft)),
      unchecked: () => run(writeDraft(draft), '--no-typecheck'),
      checked() {
        root = writeDraft(draft);
        return run(root);
      },
    });
    assertComplete(draft, root);
    assertCompiles(draft, root);
    const times = [checked, unchecked].flatMap(({ cpu }, index) => [
      cpu,
      ratio(theirs.cpu, cpu, TARGETS[shape]?.[index]),
    ]);
    printRow([
      `\`${shape}\``,
      draft.files.size,
      theirs.cpu,
      ...times,
      theirs.megabytes,
      checked.megabytes,
      unchecked.megabytes,
    ]);
  }
}

/** Each run gets a copy with no repository, whose installed packages are links to the original's. None of its code runs. */
function copyOf(project: string): string {
  const root = freshFolder('project');
  const filter = (path: string): boolean => {
    if (basename(path) === 'node_modules') symlinkSync(resolve(path), join(root, relative(project, path)));
    return !['node_modules', '.git'].includes(basename(path));
  };
  cpSync(project, root, { recursive: true, verbatimSymlinks: true, filter });
  return root;
}

export function compareProjects(peer: string, projects: string[], rounds: number): void {
  const columns = ['Peer, s', 'Unchecked, s', 'Ratio (target)', 'Peer and tsc, s', 'Checked, s', 'Ratio'];
  startTable('Real projects', ['Project', ...columns, 'Unchecked MB', 'Checked MB']);
  const ratios = projects.flatMap((project) => {
    const hasCompiler = existsSync(join(project, TSC)) && existsSync(join(project, 'tsconfig.json'));
    const { theirs, compiler, unchecked, checked } = inTurn(rounds, {
      theirs: () => runPeer(peer, copyOf(project)),
      // On v1, which is installed, and so stands in for the same check on v2.
      compiler: () =>
        hasCompiler
          ? measure([process.execPath, TSC, '--noEmit'], copyOf(project), [0, 1, 2])
          : { cpu: 0, wall: 0, megabytes: 0 },
      unchecked: () => run(copyOf(project), '--no-typecheck'),
      checked: () => run(copyOf(project)),
    });
    const both = theirs.cpu + compiler.cpu;
    const target = theirs.cpu >= LARGER_SECONDS ? REAL_TARGET : 0;
    const withCheck = hasCompiler ? [both, checked.cpu, ratio(both, checked.cpu)] : ['', checked.cpu, ''];
    printRow([
      basename(project),
      theirs.cpu,
      unchecked.cpu,
      ratio(theirs.cpu, unchecked.cpu, target),
      ...withCheck,
      unchecked.megabytes,
      checked.megabytes,
    ]);
    return hasCompiler ? both / checked.cpu : [];
  });
  if (ratios.length > 0) console.log(`\nMedian with the check: ${ratio(median(ratios), 1, REAL_MEDIAN_TARGET)}`);
}

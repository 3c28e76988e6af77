import { cpSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { assertCompiles, assertComplete } from './complete.js';
import { generate, type ShapeName } from './generate/shapes.js';
import { BIN, type Cost, freshFolder, inTurn, measure, writeDraft } from './measure.js';
import { judged, printRow, rounded, startTable } from './table.js';

/** The least that the peer's CPU time over ours may be. The variants of `typical` share its target. */
const TARGETS: Partial<Record<ShapeName, number>> = { small: 2, monorepo: 6, dense: 10, wide: 15, onefile: 25 };
const TYPICAL_TARGET = 4;
const REAL_TARGET = 3;
/** That target is for the larger projects: those that take the peer this many seconds. */
const LARGER_SECONDS = 3;
const COLUMNS = ['Our CPU, s', 'Peer CPU, s', 'Ratio', 'Target', 'Our MB', 'Peer MB'];

export interface Settings {
  shapes: ShapeName[];
  seed: number;
  rounds: number;
}

function cells({ ours, theirs }: Record<'ours' | 'theirs', Cost>, target?: number): (string | number)[] {
  const ratio = theirs.cpu / ours.cpu;
  const memory = judged(rounded(ours.megabytes), ours.megabytes < theirs.megabytes);
  return [
    ours.cpu,
    theirs.cpu,
    judged(`${ratio.toFixed(1)}×`, ratio >= (target ?? 0)),
    target ? `${target}×` : '',
    memory,
    theirs.megabytes,
  ];
}

function runPeer(peer: string, root: string): Cost {
  return measure([process.execPath, peer, 'v1-to-v2', '.'], root);
}

export function compareShapes(peer: string, { shapes, seed, rounds }: Settings): void {
  startTable('Generated projects', ['Shape', 'Files', 'Registrations', ...COLUMNS]);
  for (const shape of shapes) {
    const draft = generate(shape, seed);
    let root = '';
    const costs = inTurn(rounds, {
      theirs: () => runPeer(peer, writeDraft(draft)),
      ours() {
        root = writeDraft(draft);
        return measure([process.execPath, BIN], root);
      },
    });
    assertComplete(draft, root);
    assertCompiles(draft, root);
    printRow([
      `\`${shape}\``,
      draft.files.size,
      draft.registrations,
      ...cells(costs, TARGETS[shape] ?? TYPICAL_TARGET),
    ]);
  }
}

/** Each run gets a copy, with no installed packages and no repository. None of the project's code runs. */
export function compareProjects(peer: string, projects: string[], rounds: number): void {
  startTable('Real projects', ['Project', ...COLUMNS]);
  for (const project of projects) {
    const copy = (): string => {
      const root = freshFolder('project');
      const filter = (path: string): boolean => !['node_modules', '.git'].includes(basename(path));
      cpSync(project, root, { recursive: true, verbatimSymlinks: true, filter });
      return root;
    };
    const costs = inTurn(rounds, {
      theirs: () => runPeer(peer, copy()),
      ours: () => measure([process.execPath, BIN], copy(), [0, 1]),
    });
    const target = costs.theirs.cpu >= LARGER_SECONDS ? REAL_TARGET : undefined;
    printRow([JSON.parse(readFileSync(join(project, 'package.json'), 'utf8')).name, ...cells(costs, target)]);
  }
}

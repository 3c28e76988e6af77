import type { Settings } from './against-peer.js';
import { assertComplete } from './complete.js';
import { generate } from './generate/shapes.js';
import { BIN, inTurn, measure, writeDraft } from './measure.js';
import { judged, printRow, rounded, startTable } from './table.js';

const MOST_GROWTH = 11;
const MOST_MEGABYTES = 1024;

export function compareScales({ shapes, seed, rounds }: Settings): void {
  startTable('At ten times the size', ['Shape', 'Files', 'CPU, s', `Growth (at most ${MOST_GROWTH}×)`, 'MB']);
  for (const shape of shapes) {
    const [draft, tenfold] = [generate(shape, seed), generate(shape, seed, 10)];
    let root = '';
    const { base, large } = inTurn(rounds, {
      base: () => measure([process.execPath, BIN, '--no-typecheck'], writeDraft(draft)),
      large() {
        root = writeDraft(tenfold);
        return measure([process.execPath, BIN, '--no-typecheck'], root);
      },
    });
    assertComplete(tenfold, root);
    const growth = judged(`${(large.cpu / base.cpu).toFixed(1)}×`, large.cpu / base.cpu <= MOST_GROWTH);
    const memory = judged(rounded(large.megabytes), large.megabytes < MOST_MEGABYTES);
    printRow([`\`${shape}\``, tenfold.files.size, large.cpu, growth, memory]);
  }
}

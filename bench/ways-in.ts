import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { FORMATS } from '../src/report/formats.js';
import type { Settings } from './against-peer.js';
import type { Draft } from './generate/draft.js';
import { generate } from './generate/shapes.js';
import { timeLanguageServer } from './lsp.js';
import { BIN, type Cost, inTurn, measure, REPOSITORY, writeDraft } from './measure.js';
import { judged, printRow, rounded, startTable } from './table.js';

const SHAPES = ['small', 'dense', 'wide'] as const;
const MOST_EDIT_MS = 100;
const GIT = ['git', '-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', '-c', 'commit.gpgsign=false'];
const JSCODESHIFT = [
  join(REPOSITORY, 'node_modules/jscodeshift/bin/jscodeshift.js'),
  '--fail-on-error',
  `--transform=${join(REPOSITORY, 'jscodeshift/all.cjs')}`,
];
const LIBRARY = `import { apply, plan } from '${pathToFileURL(join(REPOSITORY, 'dist/index.js'))}'; await apply(await plan());`;

/** The path and text of a file that registers a tool. */
function toolFile({ files }: Draft): [string, string] {
  return [...files].find(([, text]) => text.includes('.tool(')) as [string, string];
}

function node(...args: string[]): (draft: Draft) => Cost {
  return (draft) => measure([process.execPath, ...args], writeDraft(draft));
}

const WAYS: Record<string, (draft: Draft) => Cost> = {
  '`--help`': node(BIN, '--help'),
  'A run outside git': node(BIN),
  'A run in a repository'(draft) {
    const root = writeDraft(draft);
    for (const step of ['init -q', 'add -A', 'commit -qm v1']) measure([...GIT, ...step.split(' ')], root);
    return measure([process.execPath, BIN], root);
  },
  '`--check`': (draft) => measure([process.execPath, BIN, '--check'], writeDraft(draft), [1]),
  ...Object.fromEntries(FORMATS.map((it) => [`\`--dry-run --format ${it}\``, node(BIN, '--dry-run', '--format', it)])),
  '`--stateless`': node(BIN, '--stateless'),
  '`--stdin-filepath`'(draft) {
    const [path, text] = toolFile(draft);
    return measure([process.execPath, BIN, '--stdin-filepath', path], writeDraft(draft), [0], text);
  },
  'The library': node('--input-type=module', '--eval', LIBRARY),
  jscodeshift: node(...JSCODESHIFT, 'src'),
};

/** Once each, since it installs, compiles and starts both servers. */
export function timeVerify({ seed }: Settings): void {
  startTable('`--verify --dry-run`', ['Shape', 'CPU, s', 'Wall, s']);
  for (const shape of ['small', 'wide'] as const) {
    const { cpu, wall } = node(BIN, '--verify', '--dry-run', '--entry', 'src/index.ts')(generate(shape, seed));
    printRow([`\`${shape}\``, cpu, wall]);
  }
}

export async function timeWaysIn({ seed, rounds }: Settings): Promise<void> {
  const drafts = SHAPES.map((shape) => generate(shape, seed));
  const columns = SHAPES.map((shape) => `\`${shape}\``);
  startTable('Every way in', ['CPU, s', ...columns]);
  for (const [name, way] of Object.entries(WAYS)) {
    printRow([name, ...drafts.map((draft) => inTurn(rounds, { cost: () => way(draft) }).cost.cpu)]);
  }

  const times = [];
  for (const draft of drafts) times.push(await timeLanguageServer(writeDraft(draft), ...toolFile(draft)));
  startTable('The language server', ['Wall, ms', ...columns]);
  printRow(['First diagnostics', ...times.map(({ first }) => first)]);
  const edits = times.map(({ edit }, index) => judged(rounded(edit), SHAPES[index] !== 'wide' || edit <= MOST_EDIT_MS));
  printRow([`From an edit to its diagnostics (\`wide\`: at most ${MOST_EDIT_MS})`, ...edits]);
  printRow(['Code actions', ...times.map(({ actions }) => actions)]);
}

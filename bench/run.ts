// `npm run bench`: prints the tables of docs/benchmarks.md, and exits with 1 if a figure misses its target.
import { availableParallelism, cpus } from 'node:os';
import { resolve } from 'node:path';
import { Argument, Command, Option } from 'commander';
import { compareProjects, compareShapes, type Settings } from './against-peer.js';
import { SHAPES } from './generate/shapes.js';
import { compareInstalls, installPeer } from './installs.js';
import { compareScales } from './scale.js';
import { timeVerify, timeWaysIn } from './ways-in.js';

const PARTS = ['shapes', 'scale', 'ways', 'verify', 'install'];
const NAMES = Object.keys(SHAPES);

const program = new Command('npm run bench --')
  .addArgument(new Argument('[parts...]', 'what to measure (default: all, or just --projects)').choices(PARTS))
  .addOption(new Option('--shapes <names...>', 'the generated projects to use').choices(NAMES).default(NAMES))
  .option('--seed <number>', 'seeds the generator', Number, 1)
  .option('--rounds <number>', 'runs for each figure, of which the median counts', Number, 3)
  .option('--projects <folders...>', 'compare on copies of these v1 projects')
  .option('--peer <path>', "the official codemod's command (default: install it in a temporary folder)")
  .parse();
const settings = program.opts<Settings & { projects?: string[]; peer?: string }>();
const { projects, rounds } = settings;
const parts = program.args.length > 0 || projects ? program.args : PARTS;

console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}`);
if (parts.includes('shapes') || projects) {
  const peer = settings.peer ? resolve(settings.peer) : installPeer();
  if (parts.includes('shapes')) compareShapes(peer, settings);
  if (projects) compareProjects(peer, projects, rounds);
}
if (parts.includes('scale')) compareScales(settings);
if (parts.includes('ways')) await timeWaysIn(settings);
if (parts.includes('verify')) timeVerify(settings);
if (parts.includes('install')) compareInstalls(rounds);

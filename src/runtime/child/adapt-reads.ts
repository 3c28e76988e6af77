import fs from 'node:fs';
import { wrapMethod } from './sdk-shapes.js';

/** The JavaScript for each TypeScript file that was compiled beforehand, by its path. */
export type Compiled = Map<string, string>;

/** The source to load in place of each built file, by their paths. */
export type Sources = Map<string, string>;

/** Node takes a package.json that has a byte order mark, and tsx does not. */
function withoutMark(path: unknown, content: unknown): unknown {
  return typeof content === 'string' && String(path).endsWith('package.json')
    ? content.replace(/^\ufeff/, '')
    : content;
}

/** Changes what tsx gets when it reads a file on this thread. */
export function adaptReads(compiled: Compiled): void {
  wrapMethod(
    fs,
    'readFileSync',
    (_self, args, read) => compiled.get(args[0] as string) ?? withoutMark(args[0], read(...args)),
  );
  wrapMethod(fs.promises, 'readFile', async (_self, args, read) => withoutMark(args[0], await read(...args)));
}

// A Dockerfile that copies a source by name has to copy the new file that this source imports.
import { posix } from 'node:path';
import picomatch from 'picomatch';
import { insert, type Span } from '../../src/edit/edits.js';
import type { PackageReport } from '../../src/rule/rule.js';
import type { Document } from '../../src/syntax/source.js';
import { foldersFrom, isInside, type Package } from '../../src/workspace/package.js';

/** A source, and a new file that it imports. */
export interface NewImport {
  user: string;
  added: string;
  pkg: Package;
}

interface Copy {
  at: Span;
  stage: number;
  /** The instruction with its flags. */
  head: string;
  sources: string[];
  target: string;
}

const INSTRUCTION = /^\uFEFF?[ \t]*(?:FROM\s|((?:COPY|ADD)(?:[ \t]+--\S+)*)[ \t]+((?:.*\\\r?\n)*.*))/gim;
const BUNDLER = /\b(esbuild|tsup|tsdown|rollup|rolldown|webpack|ncc|vite|bun build|pkgroll|unbuild)\b/;
export const NEW_FILE_MESSAGE = 'This list must include the file that the migration adds';

function copiesIn(text: string): Copy[] {
  let stage = 0;
  return [...text.matchAll(INSTRUCTION)].flatMap(({ 0: all, 1: head, 2: rest = '', index }) => {
    if (!head) stage++;
    const words = (rest.match(/"[^"]*"|[^\s,[\]\\]+(?:\[[^\]]*\]\S*)?/g) ?? []).map((it) => it.replaceAll('"', ''));
    if (!head || words.length < 2) return [];
    const at = { start: index + all.indexOf(head), end: index + all.length };
    const sources = words.slice(0, -1).map((it) => posix.normalize(it).replace(/(?<=.)\/$/, ''));
    return { at, stage, head, sources, target: words.at(-1) as string };
  });
}

/** Where the instruction puts `file`, if it copies it. */
function destinationOf({ head, sources, target }: Copy, file: string): string | undefined {
  for (const source of sources) {
    const root = foldersFrom(file).find((it) => it === source || (it !== '.' && picomatch.isMatch(it, source)));
    if (root === undefined) continue;
    if (head.includes('--parents')) return posix.join(target, file);
    if (root !== file) return posix.join(target, posix.relative(`/${root}`, `/${file}`));
    return /\.[cm]?[jt]sx?$/.test(target) ? target : posix.join(target, posix.basename(file));
  }
  return undefined;
}

/** The paths by which an instruction may know the two files: from a build context, or in an earlier stage. */
function namesIn(copy: Copy, { user, added, pkg }: NewImport): [user: string, added: string][] {
  const step = posix.relative(`/${posix.dirname(user)}`, `/${added}`);
  const pair = (path: string, next = step): [string, string] => [path, posix.join(posix.dirname(path), next)];
  if (!copy.head.includes('--from='))
    return foldersFrom(posix.dirname(user))
      .filter((context) => isInside(added, context))
      .map((context) => pair(posix.relative(`/${context}`, `/${user}`)));
  const compiled = (path: string): string => path.replace(/ts$/, 'js');
  const build = pkg.manifest.scripts?.build ?? '';
  const isCompiledAlone = /\btsc\b/.test(build) && !BUNDLER.test(build);
  return copy.sources.flatMap((source) => {
    const path = source.replace(/^\//, '');
    if (path.endsWith(posix.relative(`/${pkg.folder}`, `/${user}`))) return [pair(path)];
    return isCompiledAlone && posix.basename(path) === compiled(posix.basename(user))
      ? [pair(path, compiled(step))]
      : [];
  });
}

export function* missingCopies({ path, text }: Document, imports: NewImport[]): Iterable<PackageReport> {
  const written = copiesIn(text);
  const copies = written.map((it) => ({ ...it, sources: it.sources.map((source) => source.replace(/^\/(?=.)/, '')) }));
  const eol = /\r?\n/.exec(text)?.[0] ?? '\n';
  for (const [index, { at, stage, head, sources }] of written.entries()) {
    const copy = copies[index] as Copy;
    for (const [user, added] of imports.flatMap((it) => namesIn(copy, it))) {
      const userThere = destinationOf(copy, user);
      if (userThere === undefined) continue;
      const there = posix.join(posix.dirname(userThere), posix.relative(`/${posix.dirname(user)}`, `/${added}`));
      if (copies.some((it) => it.stage === stage && destinationOf(it, added) === there)) continue;
      const folder = head.includes('--parents') ? copy.target : `${posix.dirname(there)}/`;
      copies.push({ ...copy, sources: [added], target: folder });
      const words = [(sources[0]?.startsWith('/') ? '/' : '') + added, folder];
      const operands = /\s/.test(words.join('')) ? JSON.stringify(words) : words.join(' ');
      yield { path, at, message: NEW_FILE_MESSAGE, fix: [insert(at.end, `${eol}${head} ${operands}`)] };
    }
  }
}

/** A .dockerignore that lets files through by name. */
export function* missingExceptions({ path, text }: Document, imports: NewImport[]): Iterable<PackageReport> {
  const relative = (file: string): string => posix.relative(`/${posix.dirname(path)}`, `/${file}`);
  const exceptions = [...text.matchAll(/^!(?:\.?\/)?(\S+?)\/?[ \t]*$/gm)];
  const covers = ([, glob = '']: RegExpMatchArray, file: string): boolean =>
    picomatch.isMatch(relative(file), [glob, `${glob}/**`]);
  for (const added of new Set(imports.map((it) => it.added))) {
    const line = exceptions.find((it) => imports.some((one) => one.added === added && covers(it, one.user)));
    if (!line || exceptions.some((it) => covers(it, added))) continue;
    const at = { start: line.index, end: line.index + line[0].length };
    const eol = /\r?\n/.exec(text)?.[0] ?? '\n';
    yield { path, at, message: NEW_FILE_MESSAGE, fix: [insert(at.end, `${eol}!${relative(added)}`)] };
  }
}

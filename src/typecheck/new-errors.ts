// Tells the errors that a plan causes from those that the project had, or that only a missing install causes.
import { ts } from 'ts-morph';
import type { Span } from '../edit/edits.js';
import { nodeAt } from '../syntax/nodes.js';
import type { Project } from '../workspace/project.js';
import type { CompileError } from './compile-errors.js';

/** Modules, globals and type packages that are not found, and the implicit `any` that follows. */
const NOT_FOUND = [2307, 2503, 2580, 2582, 2584, 2591, 2593, 2688, 2792, 2868, 7006, 7016, 7026, 7031];
/** Errors that an `any` from a missing package can cause, mostly by turning into `unknown` in a generic. */
const FROM_ANY = [2347, 2571, 2578, 2698, 7005, 7034, 7053, 18046];
const NAME_NOT_FOUND = [2304, 2552];

export function mayComeFromMissingPackage({ code, lines, involvesSdk }: CompileError): boolean {
  return (
    NOT_FOUND.includes(code) ||
    (FROM_ANY.includes(code) && !involvesSdk) ||
    /'(unknown|any|\{\})(\[\])?'/.test(lines.at(-1) ?? '')
  );
}

function statementAround(original: Project, error: CompileError): Span {
  const source = original.source(error.path);
  const statement = source && ts.findAncestor(nodeAt(source.tree, error), ts.isStatement);
  return statement ? { start: statement.getStart(), end: statement.end } : error;
}

/**
 * An old error accounts for one in the result that has its words, its place or, failing those, its statement: a rewritten
 * call fails in other words. That last needs the `original`. `originOf` gives the offset in the original text.
 */
export function withoutOld(
  errors: CompileError[],
  old: CompileError[],
  original: Project | undefined,
  originOf: (error: CompileError) => number,
): CompileError[] {
  const isSameText = (a: CompileError, b: CompileError): boolean => a.code === b.code && a.lines[0] === b.lines[0];
  const origins = new Map(errors.map((error) => [error, originOf(error)]));
  const tests: ((before: CompileError, after: CompileError) => boolean)[] = [
    (before, after) => before.start === origins.get(after) && before.code === after.code,
    isSameText,
    (before, after) => {
      if (!original || mayComeFromMissingPackage(before) || NAME_NOT_FOUND.includes(before.code)) return false;
      const [{ start, end }, origin] = [statementAround(original, before), origins.get(after) as number];
      return start <= origin && origin < end && after.code >= 2000;
    },
  ];
  const unmatched = new Map<string, Set<CompileError>>();
  for (const error of old) unmatched.set(error.path, (unmatched.get(error.path) ?? new Set()).add(error));
  const left = tests.reduce(
    (rest, matches) =>
      rest.filter((after) => {
        const candidates = unmatched.get(after.path) ?? new Set();
        for (const before of candidates) if (matches(before, after)) return !candidates.delete(before);
        return true;
      }),
    errors,
  );
  // A global whose types the compiler does not have is not found at one more place.
  const unknownNames = new Set(old.map(nameNotFound));
  return left.filter((after) => {
    const name = nameNotFound(after);
    return name === undefined || !(name in globalThis || unknownNames.has(name));
  });
}

function nameNotFound({ code, lines }: CompileError): string | undefined {
  return NAME_NOT_FOUND.includes(code) ? /'([\w$]+)'/.exec(lines[0] ?? '')?.[1] : undefined;
}

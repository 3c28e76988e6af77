import { ts } from 'ts-morph';
import { replace, wrap } from '../../src/edit/edits.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { helperIn } from '../../src/rule/shared-helpers.js';
import type { Subproject } from '../../src/rule/subproject.js';
import { type MemberRead, readsOfMember } from '../../src/syntax/member-reads.js';
import {
  EQUALS,
  enclosingFunction,
  isAccess,
  isOperation,
  NOT_EQUALS,
  outermost,
  stringOf,
  takesAnyExpression,
  unwrap,
} from '../../src/syntax/nodes.js';
import { referencesTo } from '../../src/syntax/scope.js';
import { isTestPath, type Source, sourceOf } from '../../src/syntax/source.js';
import { guardsAt, narrowingsOf } from '../../src/trace/index.js';
import { isOAuthError } from './auth-family.js';
import { asV1Error, errorsToldByText } from './error-text.js';
import { HAS_V1_FIELD } from './helpers.js';
import { mayBeSdkError, usesOAuthClient, usesV1 } from './requests.js';

const message = 'In v2 errors have no `errorCode`, and the `code` of a timeout or an HTTP failure is a string';
const TESTS_TYPE = /\btypeof\b[^\n;]{0,80}\bcode\b|\bisInteger\([^\n]{0,60}\bcode\b/;

/** The type that `typeof node` is compared with. */
function testedType(node: ts.Node): string | undefined {
  const { parent } = outermost(node);
  if (ts.isCallExpression(parent) && parent.expression.getText() === 'Number.isInteger') return 'number';
  const test = ts.isTypeOfExpression(parent) ? parent.parent : undefined;
  return test && isOperation(test, ...EQUALS, ...NOT_EQUALS)
    ? (stringOf(test.right) ?? stringOf(test.left))
    : undefined;
}

function sourcesToSearch(subproject: Subproject): Source[] {
  if (!subproject.sharedFact(usesV1)) return [];
  const hasOAuth = subproject.sharedFact(usesOAuthClient);
  return subproject.documents
    .filter(
      ({ path, text }) => (TESTS_TYPE.test(text) && !isTestPath(path)) || (hasOAuth && /\berrorCode\b/.test(text)),
    )
    .flatMap(({ path }) => subproject.project.source(path) ?? []);
}

function isUnclassified(subproject: Subproject, error: ts.Node): boolean {
  const { trace } = subproject;
  const isKnown = narrowingsOf(trace, error).some(({ isSure }) => isSure) || isOAuthError(trace, error);
  return !isKnown && !ts.isCallExpression(unwrap(error)) && mayBeSdkError(subproject, unwrap(error));
}

/** A read, and the uses of the variable that it is put in. */
function usesNear(read: ts.Node): ts.Node[] {
  const value = outermost(read);
  const { parent } = ts.isConditionalExpression(value.parent) ? outermost(value.parent) : value;
  return [read, ...(ts.isVariableDeclaration(parent) ? referencesTo(parent) : [])];
}

/** Once a function asks for the type of a code, all its reads of that code have to agree. */
function readsOfTypedCodes(source: Source): MemberRead[] {
  const reads = readsOfMember(source, 'code');
  const tested = reads.filter(({ read }) =>
    usesNear(read).some((use) => /^(number|string)$/.test(testedType(use) ?? '')),
  );
  const isSame = (a: MemberRead, b: MemberRead): boolean =>
    enclosingFunction(a.read) === enclosingFunction(b.read) && unwrap(a.owner).getText() === unwrap(b.owner).getText();
  return reads.filter((read) => tested.some((other) => isSame(read, other)));
}

function readsByShape(subproject: Subproject): MemberRead[] {
  const hasOAuth = subproject.sharedFact(usesOAuthClient);
  return subproject
    .fact(sourcesToSearch)
    .flatMap((source) => [
      ...(isTestPath(source.path) ? [] : readsOfTypedCodes(source)),
      ...(hasOAuth ? readsOfMember(source, 'errorCode') : []),
    ])
    .filter(({ owner }) => isUnclassified(subproject, owner));
}

/** The errors that are read through `asV1Error()` for the sake of their `code` or `errorCode`. */
export function errorsToldByShape(subproject: Subproject): Set<ts.Node> {
  return new Set(subproject.fact(readsByShape).map(({ owner }) => owner));
}

/** Every `'errorCode' in error`. */
function fieldTests(subproject: Subproject): ts.BinaryExpression[] {
  const { trace } = subproject;
  return (subproject.sharedFact(usesOAuthClient) ? subproject.fact(sourcesToSearch) : [])
    .flatMap((source) => source.named('errorCode').filter(ts.isStringLiteralLike))
    .flatMap((key) => trace.uses(key))
    .flatMap((use) => (isOperation(use.parent, ts.SyntaxKind.InKeyword) && use.parent.left === use ? use.parent : []))
    .filter(({ right }) => isUnclassified(subproject, right));
}

/** The type that a `typeof` around a read has narrowed it to, which a call in its place would lose. */
function narrowedType(read: ts.Node): string | undefined {
  if (!isAccess(read) || unwrap(read.expression) !== read.expression || testedType(read)) return undefined;
  const pattern = /^typeof (.+) ===? ['"](number|string)['"]$/;
  const tests = guardsAt(read).map(({ test, isSure }) => (isSure ? pattern.exec(test.getText()) : null));
  const text = read.getText().replaceAll('?.', '.');
  return tests.find((match) => match?.[1]?.replaceAll('?.', '.') === text)?.[2];
}

export const errorShape: Rule = {
  id: 'error-shape',
  summary: 'Keep code working that tells an error by its fields',
  details: `Code that names no class, and asks whether an error has an \`errorCode\` or whether its \`code\` is a number, reads it through
\`asV1Error()\`.`,
  alsoVisits: (subproject) => [...subproject.fact(errorsToldByShape), ...subproject.fact(fieldTests)].map(sourceOf),
  *check(file): Iterable<Report> {
    const { source, subproject } = file;
    const done = new Set(subproject.fact(errorsToldByText));
    for (const { read, owner } of subproject.fact(readsByShape)) {
      if (sourceOf(owner) !== source || done.has(owner)) continue;
      done.add(owner);
      const type = source.isTypeScript ? narrowedType(read) : undefined;
      const [open, close] = takesAnyExpression(read) ? ['', ''] : ['(', ')'];
      const cast = type ? [wrap(read, open, ` as ${type}${close}`)] : [];
      yield { at: read, message, fix: [asV1Error(file, owner), ...cast] };
    }
    for (const test of subproject.fact(fieldTests).filter((it) => sourceOf(it) === source))
      yield {
        at: test,
        message,
        fix: [replace(test, `${helperIn(file, HAS_V1_FIELD)}(`, test.right, ', ', test.left, ')')],
      };
  },
};

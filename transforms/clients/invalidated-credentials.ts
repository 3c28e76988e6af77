import { ts } from 'ts-morph';
import { type Edit, replace, wrap } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import type { Subproject } from '../../src/rule/subproject.js';
import {
  descendants,
  EQUALS,
  isFunction,
  isOperation,
  keyOf,
  NOT_EQUALS,
  parametersOf,
  propertyOf,
  stringOf,
  takesAnyExpression,
} from '../../src/syntax/nodes.js';
import { referencesTo } from '../../src/syntax/scope.js';
import { isTestPath, sourceOf } from '../../src/syntax/source.js';
import { nodesOf, type Tracer } from '../../src/trace/index.js';
import { comparedWith } from '../errors/comparisons.js';
import { usesOAuthClient, usesV1 } from '../errors/requests.js';

const message =
  "When the server rejects the client, v2 calls invalidateCredentials() with 'client' and 'tokens', where v1 passed 'all'";

/** What a provider holds its scope against: values, and the keys of tables that it looks the scope up in. */
function scopesKnownTo(trace: Tracer, parameter: ts.ParameterDeclaration): ts.Node[] {
  const reads = referencesTo(parameter);
  const tables = reads
    .flatMap((read) => trace.uses(read))
    .flatMap((use) =>
      ts.isElementAccessExpression(use.parent) && use.parent.argumentExpression === use
        ? nodesOf(trace.values(use.parent.expression), ts.isObjectLiteralExpression)
        : [],
    );
  const keys = tables.flatMap((table) => ['all', 'client'].flatMap((key) => propertyOf(table, key)?.name ?? []));
  return [...new Set([...reads.flatMap((read) => comparedWith(trace, read)), ...keys])];
}

/** The first parameter of each `invalidateCredentials`. */
function scopeParameters(subproject: Subproject): ts.ParameterDeclaration[] {
  const { trace, sources } = subproject;
  const names = sources.filter(({ path }) => !isTestPath(path)).flatMap((it) => it.named('invalidateCredentials'));
  if (names.length === 0 || !subproject.sharedFact(usesV1) || !subproject.sharedFact(usesOAuthClient)) return [];
  const functions = names.flatMap(({ parent }) => {
    if (isFunction(parent)) return parent;
    const isShorthand = ts.isShorthandPropertyAssignment(parent);
    const value = isShorthand ? parent.name : ts.hasOnlyExpressionInitializer(parent) ? parent.initializer : undefined;
    return value ? nodesOf(trace.values(value), isFunction) : [];
  });
  return [...new Set(functions)].flatMap((fn) => parametersOf(fn).slice(0, 1));
}

/** The calls that take the scope out of sight, in providers that compare it with nothing themselves. */
function scopesHandedOn(subproject: Subproject): ts.Node[] {
  const { trace } = subproject;
  return subproject
    .fact(scopeParameters)
    .filter((parameter) => scopesKnownTo(trace, parameter).length === 0)
    .flatMap(referencesTo)
    .flatMap((read) => trace.flow(read).escapes.flatMap(({ call }) => call ?? []));
}

/** Each `'all'` of a provider that does nothing for `'client'`, also in the type of its parameter. */
function scopesToWiden(subproject: Subproject): ts.Node[] {
  const { trace } = subproject;
  const scopeOf = (node: ts.Node): string | undefined =>
    stringOf(nodesOf(trace.values(node), ts.isStringLiteralLike)[0]) ?? keyOf(node);
  const places = subproject.fact(scopeParameters).flatMap((parameter) => {
    const known = scopesKnownTo(trace, parameter);
    const all = known.filter((it) => scopeOf(it) === 'all');
    if (all.length === 0 || known.some((it) => scopeOf(it) === 'client')) return [];
    const types = parameter.type ? descendants(parameter.type, ts.isStringLiteral) : [];
    return [...all, ...(types.some(({ text }) => text === 'client') ? [] : types.filter(({ text }) => text === 'all'))];
  });
  return [...new Set(places)];
}

function widen({ layout }: FileContext, all: ts.Node): Edit | undefined {
  const { parent } = all;
  const client = layout.string('client');
  if (ts.isLiteralTypeNode(parent)) return wrap(all, '', ` | ${client}`);
  if (ts.isArrayLiteralExpression(parent)) return wrap(all, '', `, ${client}`);
  if (ts.isCaseClause(parent)) return wrap(all, `${client}:${layout.eol}${layout.indentAt(parent)}case `, '');
  if (!isOperation(parent, ...EQUALS, ...NOT_EQUALS)) return undefined;
  const isEqual = EQUALS.includes(parent.operatorToken.kind);
  const scope = (parent.left === all ? parent.right : parent.left).getText();
  const both = [parent, ` ${isEqual ? '||' : '&&'} ${scope} ${parent.operatorToken.getText()} ${client}`];
  const isBare =
    takesAnyExpression(parent) ||
    isOperation(parent.parent, isEqual ? ts.SyntaxKind.BarBarToken : ts.SyntaxKind.AmpersandAmpersandToken);
  return replace(parent, ...(isBare ? both : ['(', ...both, ')']));
}

export const invalidatedCredentials: Rule = {
  id: 'invalidated-credentials',
  summary: "Let an OAuth provider forget a rejected client for the scope `'client'` too",
  details: "Where v1 called `invalidateCredentials('all')`, v2 calls it with `'client'` and then with `'tokens'`.",
  trigger: /\binvalidateCredentials\b/,
  alsoVisits: (subproject) => [...subproject.fact(scopesToWiden), ...subproject.fact(scopesHandedOn)].map(sourceOf),
  *check(file): Iterable<Report> {
    for (const at of file.subproject.fact(scopesHandedOn).filter((it) => sourceOf(it) === file.source)) {
      const advice = "This passes the scope to code that mcp-migrate cannot read. Check that it handles 'client'.";
      yield { at, message, advice, notice: true };
    }
    for (const all of file.subproject.fact(scopesToWiden).filter((it) => sourceOf(it) === file.source)) {
      const edit = widen(file, all);
      yield edit
        ? { at: all, message, fix: [edit] }
        : {
            at: all,
            message,
            advice: "Delete the stored client information for 'client' too, and run again.",
            blocks: true,
          };
    }
  },
};

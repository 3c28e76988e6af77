import { ts } from 'ts-morph';
import { type Code, quoteAt } from '../../../src/edit/statements.js';
import {
  accessOn,
  callOf,
  enclosingFunction,
  hasModifier,
  isFunction,
  methodName,
  unwrap,
} from '../../../src/syntax/nodes.js';
import { awaits, itemOf, nodesIn, statementFor, statementsOf, withAwait } from '../../../src/syntax/statements.js';
import { isExported, variableOfFunction } from '../find/variables.js';
import type { Rewrite } from './rewrite.js';

/** The body of a `then` callback, if it can stand where the call does. */
function plainBody({ arguments: [callback] }: ts.CallExpression): ts.Node | undefined {
  const fn = callback && unwrap(callback);
  if (!fn || !isFunction(fn) || !fn.body || fn.parameters.length > 0 || awaits(fn.body)) return undefined;
  const isOwn = (it: ts.Node): boolean => enclosingFunction(it) === fn;
  const needsScope = nodesIn(fn.body).some(
    (it) => (ts.isReturnStatement(it) || ts.isVariableStatement(it)) && isOwn(it),
  );
  return needsScope ? undefined : fn.body;
}

/** The `return` at the end of an async function, if all it does is wait for `node`. */
function finalReturn(node: ts.Node): ts.Node | undefined {
  const { parent } = withAwait(node);
  const fn = enclosingFunction(node);
  const isLast = fn?.body && ts.isBlock(fn.body) && fn.body.statements.at(-1) === parent;
  return isLast && ts.isReturnStatement(parent) && hasModifier(fn, ts.SyntaxKind.AsyncKeyword) ? parent : undefined;
}

/**
 * Takes out a call that gives a promise, or puts code that is done at once in its place. What waited for the promise
 * now follows, and what handled its failure goes.
 */
export function replacePromise(rewrite: Rewrite, call: ts.CallExpression, code?: Code, prefix = ''): void {
  const layout = rewrite.layoutOf(call);
  const chain: ts.CallExpression[] = [];
  for (let link: ts.CallExpression | undefined = call; link; ) {
    chain.push(link);
    const access = accessOn(link);
    link = access && callOf(access);
  }
  const last = chain.at(-1) as ts.CallExpression;
  const statement = statementFor(last) ?? finalReturn(last);
  const fn = enclosingFunction(call);
  const wrapper = fn && !code && chain.length === 1 && fn.parameters.length === 0 && variableOfFunction(fn);
  const [reference, second] = wrapper && !wrapper.owner && !isExported(wrapper) ? wrapper.references : [];
  const outer = reference && !second && statementsOf(fn?.body).every((it) => it === statement) && callOf(reference);
  // A function that did nothing else goes too.
  if (outer && wrapper) {
    rewrite.drop(itemOf(wrapper.declaration));
    replacePromise(rewrite, outer);
    return;
  }
  const [then, another] = chain.slice(1).filter((link) => methodName(link) !== 'catch');
  const body = then && methodName(then) === 'then' && !another ? plainBody(then) : undefined;
  if (!statement || (then && !body)) {
    const done = code
      ? ['void ', ...(prefix ? [`(${prefix}`] : []), ...code(layout.indentAt(call)), prefix && ')']
      : [];
    rewrite.replace(call, 'Promise.resolve(', ...done, ')');
    return;
  }
  const line =
    (parts: Code): Code =>
    (indent) => [...parts(indent), layout.semicolon];
  const own = code && line((indent) => [prefix, ...code(indent)]);
  if (!body) rewrite.actions.set(statement, own ? { kind: 'swap', code: own } : { kind: 'drop' });
  else {
    if (own) rewrite.add('before', statement, { code: own });
    rewrite.actions.set(
      statement,
      ts.isBlock(body)
        ? { kind: 'unwrap', kept: body.statements }
        : { kind: 'swap', code: line((indent) => [quoteAt(body, indent, layout)]) },
    );
  }
}

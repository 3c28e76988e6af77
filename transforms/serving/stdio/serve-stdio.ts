// Replaces the connection to a stdio transport with `serveStdio`.
import { ts } from 'ts-morph';
import type { Part } from '../../../src/edit/edits.js';
import type { Code } from '../../../src/edit/statements.js';
import { accessedName, accessOn, assignedTo, callOf, contains, methodName } from '../../../src/syntax/nodes.js';
import {
  ancestorsOf,
  itemIn,
  itemOf,
  itemsOf,
  statementFor,
  withAwait,
  withoutAwait,
} from '../../../src/syntax/statements.js';
import { asFunction, type Factory, reaches } from '../factory/factories.js';
import { OUT_OF_REACH } from '../factory/per-request.js';
import { isInTest } from '../find/connections.js';
import type { Served } from '../find/supply-chain.js';
import { isExported, readsOf, valuesOf, variableGiven } from '../find/variables.js';
import { declareValue, memberPlace, type Place } from '../rewrite/declare.js';
import { replacePromise } from '../rewrite/promises.js';
import { Refusal } from '../rewrite/refusal.js';
import type { Rewrite } from '../rewrite/rewrite.js';
import type { Closer } from '../rewrite/shutdown.js';

const HANDLE_NAMES = ['stdio', 'stdioHandle', 'servedStdio'];

/** Whether the transport is made just to be connected here, with no streams of its own. `serveStdio` makes such a one. */
function isDefault({ call, creation }: Served): boolean {
  const argument = withoutAwait(call.arguments[0] as ts.Node);
  const variable = variableGiven(creation);
  const isOwn = variable?.references.includes(argument) && valuesOf(variable).length === 1 && !isExported(variable);
  return !creation.arguments?.length && (argument === creation || isOwn === true);
}

/** Drops the transport, unless it has to be passed on. Returns the calls that closed it, and its `onerror`. */
export function removeStdioTransport(
  rewrite: Rewrite,
  served: Served,
): { closes: ts.CallExpression[]; onError?: ts.Node } {
  const { creation, call } = served;
  const variable = variableGiven(creation);
  const isHandedOn = (use: ts.Node): boolean =>
    !accessOn(use) && (!isDefault(served) || withAwait(use).parent === call);
  const uses = variable && isDefault(served) ? readsOf(variable) : rewrite.subproject.trace.uses(creation);
  const closes: ts.CallExpression[] = [];
  let onError: ts.Node | undefined;
  for (const use of uses.filter((it) => !isHandedOn(it) && !isInTest(it))) {
    const access = accessOn(use);
    const [close, callback] = [access && callOf(access), access && assignedTo(access)];
    const statement = itemOf(use);
    if (close && methodName(close) === 'close') closes.push(close);
    else if (
      callback &&
      access &&
      !onError &&
      accessedName(access) === 'onerror' &&
      statement.parent === itemOf(call).parent &&
      statement.pos < call.pos &&
      !(variable && readsOf(variable).some((it) => contains(callback, it)))
    ) {
      onError = callback;
      rewrite.actions.set(statement, { kind: 'drop' });
    } else throw new Refusal(use, 'transport-use', '`serveStdio` takes over the transport, and this uses it too');
  }
  if (!isDefault(served)) return { closes: [], onError };
  if (variable) for (const node of [variable.declaration, creation]) rewrite.drop(itemOf(node));
  return { closes, onError };
}

export function serveStdio(
  rewrite: Rewrite,
  served: Served,
  factory: Factory,
  shutdowns: ts.Node[],
  /** The factory runs at the first request, and what it throws is seen by this alone. */
  onError: Part | undefined,
): Closer | undefined {
  const { call } = served;
  const isPassed = !isDefault(served);
  if (!reaches(rewrite, factory, call)) throw new Refusal(call, 'no-factory', OUT_OF_REACH);
  const { imports, layout } = rewrite.fileOf(call);
  const argument = call.arguments[0] as ts.Node;
  const options: Part[] = [
    ...(isPassed ? (argument.getText() === 'transport' ? ['transport'] : ['transport: ', argument]) : []),
    ...(onError ? [isPassed ? ', ' : '', 'onerror: ', onError] : []),
  ];
  const serve = imports.value('serveStdio', 'server/stdio');
  const code: Code = (indent) => [
    `${serve}(`,
    ...asFunction(factory, indent),
    ...(options.length > 0 ? [', ', ...layout.braces(...options)] : []),
    ')',
  ];
  const near = shutdowns.filter((it) => it.getSourceFile() === call.getSourceFile());
  const scope = ancestorsOf(call).find((it) => itemsOf(it) && near.every((site) => contains(it, site)));
  if (near.length === 0 || !scope) {
    replacePromise(rewrite, call, code);
    return undefined;
  }
  if (statementFor(call)?.parent === scope && near.every((site) => site.pos >= call.end)) {
    const name = rewrite.name(scope, ...HANDLE_NAMES);
    replacePromise(rewrite, call, code, `const ${name} = `);
    return { call: `${name}.close()`, scope };
  }
  const [first] = [call, ...near].sort((a, b) => a.pos - b.pos);
  const place: Place = ts.isClassLike(scope)
    ? memberPlace(scope, 'field')
    : { item: itemIn(scope, first as ts.Node) as ts.Node, side: 'before' };
  const type = (): string => `${imports.type('StdioServerHandle', 'server/stdio')} | undefined`;
  const name = declareValue(rewrite, place, HANDLE_NAMES, { type });
  replacePromise(rewrite, call, code, `${name} = `);
  return { call: `${name}?.close()`, scope };
}

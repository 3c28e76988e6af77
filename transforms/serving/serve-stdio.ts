// Replaces the connection to a stdio transport with `serveStdio`.
import { ts } from 'ts-morph';
import type { Part } from '../../src/edit/edits.js';
import { accessOn, callOf, contains, methodName } from '../../src/syntax/nodes.js';
import { isInTest } from './connections.js';
import { declareValue, memberPlace, type Place } from './declare.js';
import { asFunction, type Factory, reaches } from './factories.js';
import { holderGiven, isExported, readsOf, valuesOf } from './holders.js';
import { OUT_OF_REACH } from './per-request.js';
import { replacePromise } from './promises.js';
import { Refusal } from './refusal.js';
import type { Rewrite } from './rewrite.js';
import { ancestorsOf, bare, dressed, itemIn, itemOf, itemsOf, statementFor } from './shapes.js';
import type { Closer } from './shutdown.js';
import type { Code } from './statement-edits.js';
import type { Served } from './trail.js';

/** Whether the transport is made just to be connected here, with no streams of its own. `serveStdio` makes such a one. */
function isDefault({ call, creation }: Served): boolean {
  const argument = bare(call.arguments[0] as ts.Node);
  const holder = holderGiven(creation);
  const isOwn = holder?.references.includes(argument) && valuesOf(holder).length === 1 && !isExported(holder);
  return !creation.arguments?.length && (argument === creation || isOwn === true);
}

/** Drops the transport, unless it has to be passed on. Returns the calls that closed it. */
export function removeStdioTransport(rewrite: Rewrite, served: Served): ts.CallExpression[] {
  const { creation } = served;
  const { trace } = rewrite.subproject;
  const holder = holderGiven(creation);
  const isHandedOn = (use: ts.Node): boolean =>
    !accessOn(use) && (!isDefault(served) || dressed(use).parent === served.call);
  const uses = holder && isDefault(served) ? readsOf(holder) : trace.uses(creation);
  const closes = uses
    .filter((use) => !isHandedOn(use) && !isInTest(use))
    .map((use) => {
      const access = accessOn(use);
      const call = access && callOf(access);
      if (call && methodName(call) === 'close') return call;
      throw new Refusal(
        use,
        '`serveStdio` takes over the transport, and this uses it too',
        'Remove it, or listen on `process.stdin` in its place, and run again.',
      );
    });
  if (!isDefault(served)) return [];
  if (holder) for (const node of [holder.declaration, creation]) rewrite.drop(itemOf(node));
  return closes;
}

export function serveStdio(
  rewrite: Rewrite,
  served: Served,
  factory: Factory,
  shutdowns: ts.Node[],
  mayThrow: boolean,
): Closer | undefined {
  const { call } = served;
  const isPassed = !isDefault(served);
  if (!reaches(rewrite, factory, call)) throw new Refusal(call, OUT_OF_REACH);
  const { imports, layout } = rewrite.fileOf(call);
  const argument = call.arguments[0] as ts.Node;
  const options: Part[] = [
    ...(isPassed ? (argument.getText() === 'transport' ? ['transport'] : ['transport: ', argument]) : []),
    // The factory runs at the first request, and what it throws is otherwise seen by nobody.
    ...(mayThrow ? [isPassed ? ', ' : '', 'onerror: console.error'] : []),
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
    const name = rewrite.name(scope, 'stdio');
    replacePromise(rewrite, call, code, `const ${name} = `);
    return { call: `${name}.close()`, scope };
  }
  const [first] = [call, ...near].sort((a, b) => a.pos - b.pos);
  const place: Place = ts.isClassLike(scope)
    ? memberPlace(scope, 'field')
    : { item: itemIn(scope, first as ts.Node) as ts.Node, side: 'before' };
  const type = (): string => `${imports.type('StdioServerHandle', 'server/stdio')} | undefined`;
  const name = declareValue(rewrite, place, ['stdio'], { type });
  replacePromise(rewrite, call, code, `${name} = `);
  return { call: `${name}?.close()`, scope };
}

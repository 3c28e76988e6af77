// Replaces the connection to a stdio transport with `serveStdio`.
import { ts } from 'ts-morph';
import type { Part } from '../core/edits.js';
import { accessOn, callOf, contains, methodName } from '../core/syntax.js';
import { declareValue, memberPlace, type Place } from './declare.js';
import { asFunction, type Factory, reaches } from './factories.js';
import { holderGiven, isExported, readsOf, valuesOf } from './holders.js';
import { OUT_OF_REACH } from './per-request.js';
import { replacePromise } from './promises.js';
import { Refusal } from './refusal.js';
import type { Rewrite } from './rewrite.js';
import { ancestorsOf, bare, itemIn, itemOf, itemsOf, statementFor } from './shapes.js';
import type { Closer } from './shutdown.js';
import type { Code } from './statement-edits.js';
import type { Served } from './trail.js';

/** Drops the transport, unless it has streams of its own. Returns the calls that closed it. */
export function removeStdioTransport(rewrite: Rewrite, { call, creation }: Served): ts.CallExpression[] {
  const argument = bare(call.arguments[0] as ts.Node);
  if (argument === creation) return [];
  const holder = holderGiven(creation);
  if (!holder?.references.includes(argument) || valuesOf(holder).length > 1 || isExported(holder))
    throw new Refusal(
      creation,
      'The transport is made in one place and connected in another',
      'Make it where it is connected, and run again.',
    );
  const closes = readsOf(holder)
    .filter((it) => it !== argument)
    .map((reference) => {
      const access = accessOn(reference);
      const use = access && callOf(access);
      if (use && methodName(use) === 'close') return use;
      throw new Refusal(
        reference,
        '`serveStdio` takes over the transport, and this uses it too',
        'Remove it, or listen on `process.stdin` in its place, and run again.',
      );
    });
  if (creation.arguments?.length) return [];
  for (const node of [holder.declaration, creation]) rewrite.drop(itemOf(node));
  return closes;
}

export function serveStdio(
  rewrite: Rewrite,
  { call, creation }: Served,
  factory: Factory,
  shutdowns: ts.Node[],
  mayThrow: boolean,
): Closer | undefined {
  if (!reaches(rewrite, factory, call)) throw new Refusal(call, OUT_OF_REACH);
  const { imports, layout } = rewrite.fileOf(call);
  const argument = call.arguments[0] as ts.Node;
  const options: Part[] = [
    ...(creation.arguments?.length
      ? argument.getText() === 'transport'
        ? ['transport']
        : ['transport: ', argument]
      : []),
    // The factory runs at the first request, and what it throws is otherwise seen by nobody.
    ...(mayThrow ? [creation.arguments?.length ? ', ' : '', 'onerror: console.error'] : []),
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

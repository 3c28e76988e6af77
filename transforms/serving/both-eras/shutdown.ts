// A client of 2026-07-28 that listens keeps a stream open, on which the closing of the HTTP server would wait.
import { ts } from 'ts-morph';
import { contains, enclosingFunction, isFunction } from '../../../src/syntax/nodes.js';
import { sourceOf } from '../../../src/syntax/source.js';
import { ancestorsOf, awaits, calleeName, isTimer, itemOf } from '../../../src/syntax/statements.js';
import { requestScopeOf } from '../find/connections.js';
import type { Rewrite } from '../rewrite/rewrite.js';
import { type Closer, endsEverything, isFinal } from '../rewrite/shutdown.js';
import type { OpeningPath } from './opening-path.js';

/** Closes the handler too, where all sessions are closed. One that cannot `reopen` is closed only for good. */
export function closeAtShutdown(
  rewrite: Rewrite,
  { anchor, data }: OpeningPath,
  closer: Closer,
  reopens: boolean,
): void {
  const { subproject } = rewrite;
  const isLoop = (node: ts.Node): boolean =>
    ts.isIterationStatement(node, false) || (ts.isCallExpression(node) && /^(forEach|map)$/.test(calleeName(node)));
  const loops = sourceOf(anchor)
    .methodCalls('close')
    .flatMap((call) => ancestorsOf(call).find(isLoop) ?? [])
    .filter((loop) => data.isIn(loop) && contains(closer.scope, loop) && !requestScopeOf(subproject, loop))
    .filter((loop) => !ancestorsOf(loop).some(isTimer) && !/[^=][<>]/.test(loop.getText()) && !endsEverything(loop))
    .filter((loop) => reopens || isFinal(subproject.trace, loop));
  for (const loop of new Map(loops.map((it) => [enclosingFunction(it), it])).values()) {
    const fn = enclosingFunction(loop);
    const waits = fn && isFunction(fn) && awaits(fn.body as ts.Node);
    rewrite.add('before', itemOf(loop), {
      code: () => [`${waits ? 'await' : 'void'} ${closer.call}${rewrite.layoutOf(loop).semicolon}`],
    });
  }
}

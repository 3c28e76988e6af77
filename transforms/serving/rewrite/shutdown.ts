// Points the code that closed a server or its transports at what serves them now.
import { ts } from 'ts-morph';
import type { Part } from '../../../src/edit/edits.js';
import type { Code } from '../../../src/edit/statements.js';
import { contains, enclosingFunction, type FunctionNode, methodName, receiverOf } from '../../../src/syntax/nodes.js';
import { awaits, functionsAround, nodesIn, statementFor, withAwait } from '../../../src/syntax/statements.js';
import type { Tracer } from '../../../src/trace/index.js';
import { callsOf, variableOf } from '../find/variables.js';
import { replacePromise } from './promises.js';
import { Refusal } from './refusal.js';
import type { Rewrite } from './rewrite.js';

export interface Closer {
  /** The call that closes it. */
  call: string;
  /** The part of the file in which that can be written. */
  scope: ts.Node;
  /** Makes it anew, since a closed handler stays closed. */
  renewal?: Code;
}

function callsIn(fn: FunctionNode | undefined): ts.CallExpression[] {
  return fn ? nodesIn(fn).filter(ts.isCallExpression) : [];
}

/** Whether every connection ends right after `place` anyway. */
export function endsEverything(place: ts.Node): boolean {
  return callsIn(enclosingFunction(place)).some((call) =>
    /^process\.exit$|\.closeAllConnections$/.test(call.expression.getText()),
  );
}

/** Whether nothing can be served again after `place`, as it could between a `stop` and a `start`. */
export function isFinal(trace: Tracer, place: ts.Node, depth = 0): boolean {
  const fn = enclosingFunction(place);
  if (!fn) return depth === 0;
  const closesListener = (call: ts.CallExpression): boolean => {
    const variable = methodName(call) === 'close' ? variableOf(receiverOf(call) as ts.Node) : undefined;
    return (
      !!variable &&
      ts.isVariableDeclaration(variable.declaration) &&
      /listen\(|serve\(|createServer\(/.test(variable.declaration.initializer?.getText() ?? '') &&
      !enclosingFunction(variable.declaration)
    );
  };
  if (callsIn(fn).some((call) => call.expression.getText() === 'process.exit' || closesListener(call))) return true;
  const isOnSignal = (use: ts.Node): boolean =>
    ts.isCallExpression(use.parent) && /^process\.on(ce)?$|\.addHook$/.test(use.parent.expression.getText());
  if (functionsAround(place).some((it) => trace.uses(it).some(isOnSignal))) return true;
  const calls = callsOf(trace, fn);
  return depth < 3 && calls.length > 0 && calls.every((call) => isFinal(trace, call, depth + 1));
}

/** `sites` are calls of `close`, or whole statements. Each function closes each thing once. */
export function redirectShutdown(rewrite: Rewrite, sites: Map<ts.Node, (Closer | undefined)[]>): void {
  const closed = new Map<ts.Node | undefined, Closer[]>();
  for (const [site, wanted] of [...sites].sort(([a], [b]) => a.pos - b.pos)) {
    if (wanted.some((it) => !it || !contains(it.scope, site)) && !endsEverything(site))
      throw new Refusal(
        site,
        'shutdown',
        'This closes the server, and could not reach what would serve it',
        'Close it in the function that serves it, and run again.',
      );
    const fn = enclosingFunction(site);
    const closers = wanted.filter(
      (it): it is Closer => !!it && contains(it.scope, site) && !closed.get(fn)?.includes(it),
    );
    closed.set(fn, [...(closed.get(fn) ?? []), ...closers]);
    const calls = closers.map(({ call }) => call);
    const text = calls.length === 1 ? calls.join() : `Promise.all([${calls.join(', ')}])`;
    const statement = ts.isCallExpression(site) ? statementFor(site) : site;
    if (!ts.isCallExpression(site)) {
      if (calls.length > 0) rewrite.swap(site, awaits(site) ? 'await ' : 'void ', text);
    } else if (calls.length === 0) replacePromise(rewrite, site);
    else {
      const needsPromise = text.includes('?.') && !statement && !ts.isArrowFunction(withAwait(site).parent);
      rewrite.replace(site, ...((needsPromise ? ['Promise.resolve(', text, ')'] : [text]) as Part[]));
    }
    for (const { renewal } of isFinal(rewrite.subproject.trace, site) ? [] : closers) {
      if (renewal && !statement)
        throw new Refusal(
          site,
          'shutdown',
          'This closes the server in a way that may be followed by a new start',
          'Write it as a statement of its own, and run again.',
        );
      if (renewal && statement) rewrite.add('after', statement, { code: renewal });
    }
  }
}

// A function that built the one server may also have done start-up work and made state. Those move out of it.
import { ts } from 'ts-morph';
import { chunkOf, quoteAt } from '../../../src/edit/statements.js';
import {
  contains,
  enclosingFunction,
  type FunctionNode,
  isFunction,
  isInvocation,
  keyOf,
} from '../../../src/syntax/nodes.js';
import { lookUp } from '../../../src/syntax/scope.js';
import { sourceOf } from '../../../src/syntax/source.js';
import { awaits, exits, isThis, itemIn, itemOf, nodesIn } from '../../../src/syntax/statements.js';
import { nodesOf } from '../../../src/trace/index.js';
import { Audit } from '../audit/audit.js';
import { type Lifetime, objectionsTo } from '../audit/soundness.js';
import { isServer } from '../find/connections.js';
import { callsOf, namesDeclaredBy, variableOf } from '../find/variables.js';
import { declareValue, firstHidden, freeNamesOf } from '../rewrite/declare.js';
import type { Rewrite } from '../rewrite/rewrite.js';

/** The function that `call` calls, if nothing else does and it stands at the top level of its file. */
function soleCallee({ subproject }: Rewrite, call: ts.Node): (FunctionNode & { body: ts.Block }) | undefined {
  const [fn, another] = nodesOf(ts.isCallExpression(call) ? subproject.trace.values(call.expression) : [], isFunction);
  if (!fn?.body || another || !ts.isBlock(fn.body) || !ts.isSourceFile(itemOf(fn).parent)) return undefined;
  return callsOf(subproject.trace, fn).length === 1 ? (fn as FunctionNode & { body: ts.Block }) : undefined;
}

/** `statements` with the declarations that they read, in order. Nothing, if one needs the server or an argument. */
function withWhatTheyRead({ subproject }: Rewrite, fn: FunctionNode, body: ts.Block, statements: ts.Node[]): ts.Node[] {
  const needed = new Set(statements);
  for (const statement of needed) {
    const leaves = nodesIn(statement).some((it) => ts.isReturnStatement(it) && enclosingFunction(it) === fn);
    const takesServer = nodesIn(statement).some((it) => ts.isIdentifier(it) && isServer(subproject.trace, it));
    if (leaves || takesServer || exits(statement) || new Audit(subproject.trace).run(statement).servers.length > 0)
      return [];
    for (const name of freeNamesOf([statement])) {
      const declaration = variableOf(name)?.declaration;
      if (isThis(name)) return [];
      if (!declaration || !contains(fn, declaration) || declaration === fn) continue;
      const item = itemIn(body, declaration);
      if (!item) return [];
      needed.add(item);
    }
  }
  return [...needed].sort((a, b) => a.pos - b.pos);
}

function objects({ subproject }: Rewrite, node: ts.Node, lifetime: Lifetime): boolean {
  return objectionsTo(new Audit(subproject.trace).run(node), lifetime).length > 0;
}

/** Gives names to the arguments that must be worked out once, and returns those arguments. */
export function liftArguments(rewrite: Rewrite, call: ts.Node, lifetime: Lifetime): ts.Node[] {
  const site = itemOf(call);
  if (
    !isInvocation(call) ||
    ts.findAncestor(call, ts.isClassLike) ||
    enclosingFunction(call) !== enclosingFunction(site)
  )
    return [];
  const [fn] = nodesOf(rewrite.subproject.trace.values(call.expression), isFunction);
  const lifted = (call.arguments ?? []).filter(
    (it) =>
      !ts.isSpreadElement(it) && !isFunction(it) && !ts.isObjectLiteralExpression(it) && objects(rewrite, it, lifetime),
  );
  for (const argument of lifted) {
    const wanted = keyOf(fn?.parameters[call.arguments?.indexOf(argument) ?? 0]?.name) ?? 'settings';
    const names = [wanted, `shared${wanted[0]?.toUpperCase()}${wanted.slice(1)}`];
    rewrite.replace(
      argument,
      declareValue(rewrite, { item: site, side: 'before' }, names, { value: () => [argument.getText()] }),
    );
  }
  return lifted;
}

/** Returns the statements that it moved. What it cannot move is left for the audit to object to. */
export function liftOut(rewrite: Rewrite, call: ts.Node, lifetime: Lifetime): ts.Node[] {
  const fn = objects(rewrite, call, lifetime) ? soleCallee(rewrite, call) : undefined;
  if (!fn) return [];
  const lifted = withWhatTheyRead(
    rewrite,
    fn,
    fn.body,
    fn.body.statements.filter((it) => objects(rewrite, it, lifetime)),
  );
  const [home, site] = [itemOf(fn), itemOf(call)];
  const isSameList = site.parent === home.parent;
  // Effects stay at their moment, which is that of the call. Declarations have to be where the function sees them.
  const placeFor = (statement: ts.Node): ts.Node => (isSameList || !declares(statement) ? site : home);
  const fits = (statement: ts.Node): boolean => {
    const place = placeFor(statement);
    const outer = freeNamesOf([statement]).filter((it) => !contains(fn.body, variableOf(it)?.declaration ?? fn));
    const isOnTime =
      place === site
        ? !awaits(statement) || awaits(site)
        : !objects(rewrite, statement, 'stdio') && outer.every((it) => isDeclaredBefore(it, home));
    const isFree = namesDeclaredBy(statement).every(({ name }) => lookUp(name, home.parent, 'value').length === 0);
    const isSameFile = sourceOf(place) === sourceOf(statement);
    return (
      isOnTime && isFree && isSameFile && !ts.isClassLike(place.parent) && !firstHidden(rewrite, outer, place.parent)
    );
  };
  if (!lifted.every(fits)) return [];
  for (const statement of lifted) {
    const layout = rewrite.layoutOf(statement);
    rewrite.actions.set(statement, { kind: 'move' });
    rewrite.add('before', placeFor(statement), {
      code: (indent) => [quoteAt(chunkOf(statement, layout), indent, layout)],
      standsApart: placeFor(statement) === home,
    });
  }
  return lifted;
}

function declares(statement: ts.Node): boolean {
  return ts.isVariableStatement(statement) || ts.isFunctionDeclaration(statement);
}

function isDeclaredBefore(name: ts.Node, item: ts.Node): boolean {
  const declaration = variableOf(name)?.declaration;
  return !declaration || ts.isFunctionDeclaration(declaration) || declaration.end <= item.pos;
}

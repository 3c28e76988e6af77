// State that a request writes and its server then reads. A handler builds and runs the server later, when another
// request may have written it.
import { ts } from 'ts-morph';
import type { Subproject } from '../../../src/rule/subproject.js';
import { accessedName, accessOn, isAccess, isRepeatable, receiverOf, stringOf } from '../../../src/syntax/nodes.js';
import { sourceOf } from '../../../src/syntax/source.js';
import { calleeName, isWithin, isWritten, nodesIn, rootOf, targetOf } from '../../../src/syntax/statements.js';
import { mentionsOf, type RequestCode, reachableFrom } from '../find/request-code.js';
import { importedVariable } from '../find/supply-chain.js';
import { isExported, outsideReferences, variableOf } from '../find/variables.js';
import { freeNamesOf } from '../rewrite/declare.js';
import { Refusal } from '../rewrite/refusal.js';
import { Audit } from './audit.js';
import { isOnlyLogged } from './logs.js';
import { runsOnce } from './once.js';

/** The one place that `node` overwrites. An entry under a key from the request is that caller's own. */
function placeWrittenBy(node: ts.Node): ts.Node | undefined {
  const target = targetOf(node);
  if (target) return isRepeatable(target) ? target : undefined;
  if (!ts.isCallExpression(node)) return undefined;
  if (node.expression.getText() === 'Object.assign') return node.arguments[0];
  return calleeName(node) === 'set' && stringOf(node.arguments[0]) !== undefined ? receiverOf(node) : undefined;
}

function membersAfter(root: ts.Node): string[] {
  const access = accessOn(root);
  const name = access && accessedName(access);
  return name === undefined ? [] : [name, ...membersAfter(access as ts.Node)];
}

function readsOfPlace(subproject: Subproject, code: RequestCode, place: ts.Node): ts.Node[] {
  const { project, trace } = subproject;
  const root = rootOf(place);
  const named = variableOf(root);
  if (!named)
    return isAccess(place)
      ? mentionsOf(subproject, code.paths, accessedName(place) ?? '').map(({ parent }) => parent)
      : [];
  const variable = importedVariable(trace, named.declaration) ?? named;
  const imports = isExported(variable) || variable !== named ? project.importersOf(sourceOf(variable.declaration)) : [];
  const { initializer } = variable.declaration as ts.VariableDeclaration;
  const references = [
    ...variable.references,
    ...outsideReferences(trace, variable),
    ...imports.flatMap((source) => source.named(variable.name)),
    ...(initializer && root !== place ? trace.uses(initializer) : []),
  ];
  const written =
    root === place ? [] : membersAfter(root).filter((_, index) => index < place.getText().split('.').length - 1);
  return references.filter((it) => membersAfter(it).every((name, index) => (written[index] ?? name) === name));
}

/** `builds` are the nodes that build the server. */
export function sharedWrites(subproject: Subproject, code: RequestCode, builds: ts.Node[]): Refusal[] {
  const { trace } = subproject;
  const audit = new Audit(trace);
  for (const node of builds) audit.run(node);
  const isShared = (place: ts.Node): boolean => {
    const variable = variableOf(rootOf(place));
    return variable ? !code.has(variable.declaration) : /^(process|globalThis|global)$/.test(rootOf(place).getText());
  };
  let serverCode: ts.Node[] | undefined;
  const isInServer = (read: ts.Node): boolean => {
    serverCode ??= reachableFrom(trace, builds);
    return isWithin(read, serverCode);
  };
  return [...new Set(code.functions.flatMap(nodesIn))].flatMap((write) => {
    const place = placeWrittenBy(write);
    if (!place || !isShared(place) || audit.isInHandler(write)) return [];
    const isFromRequest = freeNamesOf([write]).some((it) => ts.isIdentifier(it) && !isShared(it));
    const statement = ts.findAncestor(write, ts.isStatement) ?? write;
    if (!isFromRequest && [write, statement].some((it) => runsOnce(trace, it, isShared))) return [];
    const isRead = readsOfPlace(subproject, code, place).some(
      (read) =>
        !isWithin(read, [write]) &&
        !isWritten(read) &&
        !isOnlyLogged(trace, read) &&
        (audit.isEager(read) || (isFromRequest && isInServer(read))),
    );
    const message =
      'Each request sets this shared variable, and another request may change it before the server reads it';
    return isRead ? new Refusal(write, 'shared-write', message) : [];
  });
}

// Code that treats the first argument of `setRequestHandler` as a schema, where v2 has the name of the method.
import { ts } from 'ts-morph';
import { accessOn, assignedTo, callOf, type FunctionNode, isFunction, outermost } from '../../src/syntax/nodes.js';
import type { Source } from '../../src/syntax/source.js';
import { asSdk, NO_BINDINGS, nodesOf, PEER, type Tracer } from '../../src/trace/index.js';

export const SETTERS = ['setRequestHandler', 'setNotificationHandler'];
const READS_METHOD =
  /^(\.shape|\._def\.shape\(\)|\._zod\.def\.shape)\.method(\.value|\._def\.value|\._zod\.def\.values\[0\])$/;

/** The whole of `schema.shape.method.value` or one of its other spellings. */
export function methodReadOn(schema: ts.Node): ts.Node | undefined {
  const start = outermost(schema);
  for (let node: ts.Node | undefined = start; node; node = accessOn(node) ?? callOf(node)) {
    const steps = node.getSourceFile().text.slice(start.end, node.end);
    if (READS_METHOD.test(steps.replace(/\?\.(?=[[(])|[\s?!]/g, ''))) return node;
  }
  return undefined;
}

/** The functions that take the place of a setter on a server or client of v1, by assignment or in a subclass. */
export function patchesIn(trace: Tracer, source: Source): FunctionNode[] {
  return SETTERS.flatMap((name) => source.named(name)).flatMap(({ parent }) => {
    if (ts.isMethodDeclaration(parent) && ts.isClassLike(parent.parent) && isFunction(parent)) {
      const bases = asSdk(trace, { kind: 'instance', node: parent.parent, bindings: NO_BINDINGS });
      return bases.some(({ path, v1 }) => v1 && PEER.test(path)) ? parent : [];
    }
    const value = ts.isPropertyAccessExpression(parent) ? assignedTo(parent) : undefined;
    const isOfPeer = value && trace.sdk((parent as ts.PropertyAccessExpression).expression, PEER)?.v1;
    return isOfPeer ? nodesOf(trace.values(value), isFunction) : [];
  });
}

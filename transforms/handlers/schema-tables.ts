// Schemas that reach a setter through a list, a table or a parameter, and that names can stand for all the way.
import { ts } from 'ts-morph';
import type { Subproject } from '../../src/rule/subproject.js';
import { METHODS } from '../../src/sdk/protocol.js';
import {
  accessOn,
  EQUALS,
  isFunction,
  isInvocation,
  isOperation,
  methodName,
  NOT_EQUALS,
  outermost,
  withOwner,
} from '../../src/syntax/nodes.js';
import { declarationsOf, isReference } from '../../src/syntax/scope.js';
import { annotationOf, nodesOf, type Tracer } from '../../src/trace/index.js';
import { methodsOfSchema } from './handlers.js';
import { patchedSchemas } from './patched-setters.js';
import { methodReadOn, SETTERS } from './schema-reads.js';

export interface SchemaTables {
  /** The schemas to replace, with their methods. */
  entries: Map<ts.Node, string>;
  /** The places that then have a name. */
  uses: Set<ts.Node>;
}

export function isSetterArgument(node: ts.Node): boolean {
  const outer = outermost(node);
  return SETTERS.includes(methodName(outer.parent) ?? '') && (outer.parent as ts.CallExpression).arguments[0] === outer;
}

function takesName(trace: Tracer, use: ts.Node): boolean {
  const types = ts.isIdentifier(use) ? declarationsOf(use).flatMap((it) => annotationOf(it) ?? []) : [];
  if (types.some((type) => type.kind !== ts.SyntaxKind.AnyKeyword)) return false;
  if (isSetterArgument(use) || methodReadOn(use)) return true;
  const { parent } = outermost(use);
  if (accessOn(use) || ts.isObjectBindingPattern(use) || isOperation(parent, ...EQUALS, ...NOT_EQUALS)) return false;
  if (!isInvocation(parent) || /^(push|set|add)$/.test(methodName(parent) ?? '')) return !ts.isSwitchStatement(parent);
  return nodesOf(trace.values(parent.expression), isFunction).length > 0;
}

/** All of them or none, since one setter may get the entries of several tables. */
export function schemaTablesOf(subproject: Subproject): SchemaTables {
  const { sources, trace } = subproject;
  const tables: SchemaTables = { entries: new Map(), uses: new Set() };
  const patched = subproject.fact(patchedSchemas);
  const isIndirect = (node: ts.Node): boolean =>
    !patched.has(node) && methodsOfSchema(trace, node).length > 0 && !(node.getText() in METHODS);
  const open = sources
    .flatMap((source) => SETTERS.flatMap((name) => source.methodCalls(name)))
    .flatMap<ts.Node>((call) => call.arguments[0] ?? [])
    .filter(isIndirect);
  for (const source of open.length > 0 ? sources : []) {
    for (const [name, method] of Object.entries(METHODS)) {
      for (const identifier of source.named(name)) {
        const node = withOwner(identifier);
        const isValue = (node !== identifier || isReference(node)) && !ts.isTypeQueryNode(node.parent);
        if (!isValue || isSetterArgument(node) || !trace.sdk(node, `typeof ${name}`)?.v1) continue;
        // The search also gives the other elements of a pair.
        const uses = trace.uses(node).filter((use) => !ts.isExpression(use) || trace.sdk(use, `typeof ${name}`));
        if (!uses.some((use) => open.includes(use))) continue;
        const isPlain = !ts.isShorthandPropertyAssignment(node.parent) && !ts.isExportSpecifier(node.parent);
        if (!isPlain || !uses.every((use) => takesName(trace, use))) return { entries: new Map(), uses: new Set() };
        tables.entries.set(node, method);
        for (const use of uses) tables.uses.add(use);
      }
    }
  }
  const found = new Set(tables.entries.values());
  const isWhole = open.every(
    (it) => !tables.uses.has(it) || methodsOfSchema(trace, it).every((name) => found.has(name)),
  );
  return isWhole ? tables : { entries: new Map(), uses: new Set() };
}

// What counts as a handler's context: the SDK's own, a type that was written for it, or an object made to stand for it.

import { ts } from 'ts-morph';
import type { Subproject } from '../../src/rule/subproject.js';
import { CONTEXT_MEMBERS } from '../../src/sdk/protocol.js';
import { isCast, isFunction, keyOf, parametersOf } from '../../src/syntax/nodes.js';
import { referencesTo } from '../../src/syntax/scope.js';
import { isTestPath, type Source, sourceOf } from '../../src/syntax/source.js';
import {
  annotationOf,
  CONTEXT,
  declaredMembers,
  findSdk,
  nodesOf,
  PARTIAL_CONTEXT,
  signaturesOf,
  type Tracer,
  usesOf,
  type Value,
} from '../../src/trace/index.js';
import { bySource, handlersOf } from './handlers.js';

/** Text that may read, declare or make a member that v2 moved. */
export const NAMES_MOVED_MEMBER = new RegExp(`[.{,;'"]\\s*(${[...CONTEXT_MEMBERS.keys(), 'taskStore'].join('|')})\\b`);

export function hasMovedMember(members: readonly ts.NamedDeclaration[]): boolean {
  return members.some((member) => CONTEXT_MEMBERS.has(keyOf(member.name) ?? ''));
}

/** The interfaces and type literals among `values` that name a member which v2 moved. */
export function structuralTypes(values: Value[]): ts.Node[] {
  return values.flatMap((value) =>
    value.kind === 'declared' && hasMovedMember(declaredMembers(value.node)) ? value.node : [],
  );
}

export class Contexts {
  /** Types that describe the context itself, and so take its new shape. */
  readonly types = new Set<ts.Node>();
  /** Every place that the context of a handler reaches. */
  readonly uses: Map<Source, ts.Node[]>;
  private readonly reached: Set<ts.Node>;
  private readonly trace: Tracer;
  private readonly verdicts = new Map<ts.Node, boolean>();

  constructor({ siblings, trace }: Subproject) {
    this.trace = trace;
    const parameters = siblings
      .flatMap((subproject) => subproject.fact(handlersOf))
      .flatMap(({ values, contextIndex }) => {
        const signatures = trace
          .expand(values)
          .flatMap((value) => (value.kind === 'declared' || value.kind === 'node' ? signaturesOf(value.node) : []));
        return signatures.flatMap((signature) => parametersOf(signature)[contextIndex] ?? []);
      });
    const uses = new Set(
      parameters
        .filter(({ parent }) => isFunction(parent))
        .flatMap(referencesTo)
        .flatMap(trace.uses),
    );
    this.reached = uses;
    this.uses = bySource(uses, (use) => use);
    const casts = [...uses].filter(isCast).map((cast) => cast.type);
    for (const annotation of [...parameters.map(annotationOf), ...casts]) {
      for (const type of annotation ? structuralTypes(trace.type(annotation)) : []) this.types.add(type);
    }
  }

  /** Whether a type literal or an interface describes the context, alone or as an addition to the SDK's type. */
  isContextType(node: ts.TypeLiteralNode | ts.InterfaceDeclaration): boolean {
    const companions = ts.isInterfaceDeclaration(node)
      ? (node.heritageClauses?.[0]?.types ?? [])
      : ts.isIntersectionTypeNode(node.parent)
        ? [node.parent]
        : [];
    return this.types.has(node) || companions.some((type) => findSdk(this.trace.type(type), CONTEXT));
  }

  /** A value that has gone through a type of its own, such as `{ signal: AbortSignal }`, was given that shape on the way. */
  includes(shallow: Value[]): boolean {
    if (findSdk(shallow, CONTEXT)) return true;
    const own = structuralTypes(shallow);
    if (own.length > 0) return own.some((type) => this.types.has(type));
    const values = this.trace.expand(shallow);
    const passed = structuralTypes(values);
    if (passed.length > 0 && !passed.some((type) => this.types.has(type))) return false;
    return (
      passed.length > 0 ||
      findSdk(values, CONTEXT) !== undefined ||
      nodesOf(values, ts.isObjectLiteralExpression).some((it) => this.isHandMade(it))
    );
  }

  isAskedFor(node: ts.Node): boolean {
    const expected = this.trace.expected(node);
    return findSdk(expected, CONTEXT) !== undefined || structuralTypes(expected).some((type) => this.types.has(type));
  }

  /** Empty objects are everywhere, so those are not followed into other objects. */
  placesOf(literal: ts.ObjectLiteralExpression): ts.Node[] {
    return hasMovedMember(literal.properties)
      ? this.trace.uses(literal)
      : usesOf(this.trace, literal, { entersLiterals: false });
  }

  isHandMade(literal: ts.ObjectLiteralExpression): boolean {
    let verdict = this.verdicts.get(literal);
    if (verdict === undefined) {
      this.verdicts.set(literal, false);
      const { trace } = this;
      const isSpreadOver = (property: ts.Node): boolean =>
        ts.isSpreadAssignment(property) && findSdk(trace.values(property.expression), CONTEXT) !== undefined;
      const meetsReal = (use: ts.Node): boolean => {
        if (!hasMovedMember(literal.properties)) return this.reached.has(use);
        const shallow = ts.isExpression(use) ? trace.shallow(use) : trace.declaration(use.parent);
        const values = structuralTypes(shallow).length > 0 ? shallow : trace.expand(shallow);
        return findSdk(values, CONTEXT) !== undefined && structuralTypes(values).length === 0;
      };
      const isAdapted = structuralTypes(trace.expected(literal)).length > 0 && !this.isAskedFor(literal);
      verdict =
        !isAdapted &&
        (literal.properties.some(isSpreadOver) ||
          this.placesOf(literal).some((use) => this.isAskedFor(use) || meetsReal(use)));
      this.verdicts.set(literal, verdict);
    }
    return verdict;
  }

  /** Whether a context at this place may have no `mcpReq`, as with a default of `{}`. */
  mayBePartial(shallow: Value[]): boolean {
    const isOptional = (member: ts.NamedDeclaration): boolean =>
      CONTEXT_MEMBERS.get(keyOf(member.name) ?? '')?.group !== 'mcpReq' ||
      (member as ts.PropertySignature).questionToken !== undefined;
    const types = structuralTypes(shallow);
    if (findSdk(shallow, PARTIAL_CONTEXT)) return true;
    if (types.length > 0)
      return !findSdk(shallow, CONTEXT) && types.every((type) => declaredMembers(type).every(isOptional));
    const isBare = (literal: ts.ObjectLiteralExpression): boolean =>
      !isTestPath(sourceOf(literal).path) &&
      !literal.properties.some(
        (it) => ts.isSpreadAssignment(it) || CONTEXT_MEMBERS.get(keyOf(it.name) ?? '')?.group === 'mcpReq',
      );
    return nodesOf(this.trace.expand(shallow), ts.isObjectLiteralExpression).some(isBare);
  }
}

const build = (subproject: Subproject): Contexts => new Contexts(subproject);

/** One for the whole project, since a context can cross packages. */
export function contextsOf(subproject: Subproject): Contexts {
  return subproject.sharedFact(build);
}

// The places past which a handler's context cannot be followed, where that may matter.
import { ts } from 'ts-morph';
import type { Subproject } from '../../src/rule/subproject.js';
import { CONTEXT_MEMBERS } from '../../src/sdk/protocol.js';
import {
  type Access,
  accessedName,
  accessOn,
  assignedTo,
  bindingKey,
  type FunctionNode,
  isAccess,
  isFunction,
  parametersOf,
} from '../../src/syntax/nodes.js';
import { referencesTo } from '../../src/syntax/scope.js';
import { isTestPath, type Source, sourceOf } from '../../src/syntax/source.js';
import {
  CONTEXT,
  type Escape,
  type Flow,
  findSdk,
  flowOf,
  isKnown,
  nodesOf,
  parameterType,
  type Tracer,
  UNDEFINED,
  UNREADABLE,
  type Value,
} from '../../src/trace/index.js';
import { COMPONENT_FILE } from '../../src/workspace/v1-specifiers.js';
import { contextsOf, NAMES_MOVED_MEMBER } from '../handlers/contexts.js';
import { type Handler, handlersOf } from '../handlers/handlers.js';
import { openRegistrations } from './open-registrations.js';

export interface LostContext {
  /** A context, or a handler that gets one. */
  at: ts.Node;
  isHandler: boolean;
  /** Whether v1's members are known to be wanted there, or the code that may want them cannot be read. */
  isCertain: boolean;
}

/** What each read of a moved member in the file reads it from. */
function ownersIn(trace: Tracer, source: Source): Value[][] {
  return [...CONTEXT_MEMBERS.keys()].flatMap((name) =>
    source.named(name).flatMap((node) => {
      const { parent } = node;
      if (isAccess(parent) && parent.expression !== node) return [trace.shallow(parent.expression)];
      return ts.isBindingElement(parent) && bindingKey(parent) === name
        ? [trace.declaration(parent.parent.parent)]
        : [];
    }),
  );
}

/** Whether some read of a moved member is neither rewritten nor known to be of something else. */
function hasOpenRead(subproject: Subproject): boolean {
  const { siblings, trace, project } = subproject;
  const isOpen = (owner: Value[]): boolean => !contextsOf(subproject).includes(owner) && !isKnown(trace.expand(owner));
  return siblings.some(
    ({ sources, paths }) =>
      sources.some((source) => !isTestPath(source.path) && ownersIn(trace, source).some(isOpen)) ||
      paths.some(
        (path) => COMPONENT_FILE.test(path) && NAMES_MOVED_MEMBER.test(project.workspace.read(path)?.text ?? ''),
      ),
  );
}

const isForeign = (value: Value): boolean =>
  value === UNREADABLE ||
  (value.kind === 'external' &&
    value.module !== 'global' &&
    !/^node:|^(events|timers|async_hooks)\b/.test(value.module));

/** A read that the context reaches, and that the rules do not take for a read of a context. */
function isMissedRead(subproject: Subproject, use: ts.Node): boolean {
  const { trace } = subproject;
  const keys = ts.isObjectBindingPattern(use)
    ? use.elements.map(bindingKey)
    : [accessedName(accessOn(use) ?? use.getSourceFile())];
  if (!keys.some((key) => CONTEXT_MEMBERS.has(key ?? ''))) return false;
  const owner = ts.isObjectBindingPattern(use) ? trace.declaration(use.parent) : trace.shallow(use);
  return !contextsOf(subproject).includes(owner) && !owner.some(({ kind }) => kind === 'declared');
}

function lostFrom(subproject: Subproject, flows: Flow[], handler: ts.Node | undefined): LostContext[] {
  const { trace } = subproject;
  const placeOf = ({ at, whole, call }: Escape): LostContext[] => {
    if (isTestPath(sourceOf(at).path) || (call && contextsOf(subproject).isAskedFor(at))) return [];
    const isInspected =
      !call &&
      at === whole &&
      (isAccess(at.parent) || ts.isBinaryExpression(at.parent) || ts.isForInStatement(at.parent));
    const isCertain =
      (isInspected &&
        !ts.isPropertyAccessExpression(at.parent) &&
        !assignedTo((at.parent as ts.BinaryExpression).left ?? at)) ||
      (call !== undefined && trace.values(call.expression).some(isForeign));
    const canWrap = whole && ts.isExpression(whole) && !assignedTo(whole) && !ts.isExportSpecifier(whole.parent);
    return canWrap
      ? [{ at: whole, isHandler: false, isCertain }]
      : handler
        ? [{ at: handler, isHandler: true, isCertain }]
        : [];
  };
  const isMissed = flows.some(({ uses }) => uses.some((use) => isMissedRead(subproject, use)));
  if (isMissed && handler) return [{ at: handler, isHandler: true, isCertain: true }];
  return flows.flatMap(({ escapes }) => escapes.flatMap(placeOf));
}

function flowsInto(trace: Tracer, fn: FunctionNode, index: number): Flow[] {
  const parameters = parametersOf(fn);
  const parameter = parameters[Math.min(index, parameters.length - 1)];
  const own = sourceOf(fn)
    .named('arguments')
    .filter(
      (it) =>
        ts.isIdentifier(it) &&
        it.pos >= fn.pos &&
        it.end <= fn.end &&
        (it.parent as ts.NamedDeclaration).name !== it &&
        !ts.isBindingElement(it.parent),
    );
  const byArguments = ts.isArrowFunction(fn) ? [] : own.map((it) => flowOf(trace, it, { depth: 1 }));
  if (!parameter || (index >= parameters.length && !parameter.dotDotDotToken)) return byArguments;
  const references = ts.isIdentifier(parameter.name) ? referencesTo(parameter) : [];
  if (parameter.dotDotDotToken && references.length === 0 && !ts.isIdentifier(parameter.name))
    return [{ uses: [], escapes: [{ at: parameter }] }];
  return [
    ...byArguments,
    ...references.map((it) => (parameter.dotDotDotToken ? flowOf(trace, it, { depth: 1 }) : trace.flow(it))),
  ];
}

function lostInHandler(subproject: Subproject, { call, values, contextIndex }: Handler): LostContext[] {
  const { trace } = subproject;
  const last = call.arguments.at(-1);
  const handler = last && !ts.isSpreadElement(last) ? last : undefined;
  const all = trace.expand(values).filter((it) => it !== UNDEFINED);
  const flows = nodesOf(all, isFunction).flatMap((fn) => flowsInto(trace, fn, contextIndex));
  const isTypedForContext = all.some(
    (it) => it.kind === 'sdk' || (it.kind === 'declared' && findSdk(parameterType(trace, it, contextIndex), CONTEXT)),
  );
  const isOutOfSight = !isTypedForContext && (!isKnown(all) || all.some(({ kind }) => kind === 'external'));
  if (isOutOfSight && handler) return [{ at: handler, isHandler: true, isCertain: all.some(isForeign) }];
  return lostFrom(subproject, flows, handler);
}

export function lostContexts(subproject: Subproject): LostContext[] {
  const handlers = subproject.siblings.flatMap((it) => {
    const bridged = it.fact(openRegistrations);
    return it
      .fact(handlersOf)
      .filter(
        ({ call, v1 }) =>
          v1 && !isTestPath(sourceOf(call).path) && !bridged.get(sourceOf(call))?.has(call.expression as Access),
      );
  });
  const lost = handlers.flatMap((handler) => lostInHandler(subproject, handler));
  const matters = lost.some(({ isCertain }) => !isCertain) && hasOpenRead(subproject);
  return [...new Map(lost.filter(({ isCertain }) => isCertain || matters).map((it) => [it.at, it])).values()];
}

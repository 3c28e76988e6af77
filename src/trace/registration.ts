// Reads a call of `tool`, `prompt`, `resource` or their `register` forms the way v1 does: by the values passed.
import { ts } from 'ts-morph';
import { CONTEXT_MEMBERS } from '../sdk/protocol.js';
import {
  accessedName,
  accessOn,
  bindingKey,
  isFunction,
  isRepeatable,
  methodName,
  parametersOf,
} from '../syntax/nodes.js';
import { referencesTo } from '../syntax/scope.js';
import { type ArgumentKind, kindsOf } from './argument-kinds.js';
import { appMethodOf } from './dependents.js';
import type { Tracer } from './tracer.js';
import { nodesOf, UNDEFINED, type Value } from './values.js';

export type Role = 'description' | 'shape' | 'annotations' | 'uri' | 'metadata';

export interface Argument {
  node: ts.Expression;
  /** Set for an item of a spread list, which `node` then is. */
  index?: number;
  values: Value[];
}

export interface Registration {
  /** All arguments, with spread lists taken apart. */
  arguments: Argument[];
  /** What each argument between the name and the handler is. Absent where that cannot be told. */
  roles?: Role[];
  /** Which parameter of the handler is the context. */
  contextIndex?: number;
}

const OVERLOADS: Record<string, Role[][]> = {
  tool: [
    [],
    ['description'],
    ['shape'],
    ['annotations'],
    ['description', 'shape'],
    ['description', 'annotations'],
    ['shape', 'annotations'],
    ['description', 'shape', 'annotations'],
  ],
  prompt: [[], ['description'], ['shape'], ['description', 'shape']],
  resource: [['uri'], ['uri', 'metadata']],
};

const FITS: Partial<Record<Role, ArgumentKind>> = { description: 'text', shape: 'shape', annotations: 'annotations' };

function argumentsOf(trace: Tracer, call: ts.CallExpression): Argument[] | undefined {
  const result: Argument[] = [];
  for (const node of call.arguments) {
    if (!ts.isSpreadElement(node)) {
      result.push({ node, values: trace.shallow(node) });
      continue;
    }
    const lists = nodesOf(trace.values(node.expression), ts.isArrayLiteralExpression);
    const lengths = new Set(lists.map((list) => (list.elements.some(ts.isSpreadElement) ? -1 : list.elements.length)));
    const [length = -1] = lengths;
    if (lengths.size !== 1 || length < 0 || !isRepeatable(node.expression)) return undefined;
    for (let index = 0; index < length; index++) {
      result.push({
        node: node.expression,
        index,
        values: trace.member(trace.shallow(node.expression), String(index)),
      });
    }
  }
  return result;
}

/** Whether the handler shows that it gets arguments, by a second parameter or by reading what no context has. */
function takesArguments(trace: Tracer, handler: Argument): boolean {
  return nodesOf(trace.expand(handler.values), isFunction).some((fn) => {
    const [first, second] = parametersOf(fn);
    if (!first || second) return second !== undefined;
    const keys = ts.isObjectBindingPattern(first.name)
      ? first.name.elements.map(bindingKey)
      : referencesTo(first).map((reference) => accessedName(accessOn(reference) ?? reference));
    return keys.some((key) => key !== undefined && key !== 'sessionId' && !CONTEXT_MEMBERS.has(key));
  });
}

function rolesOf(trace: Tracer, method: string, middle: Argument[], handler: Argument): Role[] | undefined {
  const sized = (OVERLOADS[method] ?? []).filter((roles) => roles.length === middle.length);
  if (method === 'resource') return sized[0];
  const kinds = middle.map((argument) => kindsOf(trace, argument.values));
  const [first] = middle;
  // The tracer does not narrow, as by `typeof it === 'function' ? it() : it`.
  const isMixed =
    kinds[0]?.has('text') && [...kinds[0]].some((kind) => !['text', 'unknown', 'undefined'].includes(kind));
  if (isMixed && first && first.index === undefined && trace.checker.isText(first.node)) kinds[0] = new Set(['text']);
  const fits = (role: Role, index: number): boolean => {
    const known = [...(kinds[index] ?? [])].filter((kind) => kind !== 'undefined');
    // `{}` after a shape can only be meant as annotations.
    const isLast = (kind: ArgumentKind): boolean => index === 2 && kind === 'shape';
    return known.length > 0 && known.every((kind) => kind === 'unknown' || kind === FITS[role] || isLast(kind));
  };
  let possible = sized.filter((roles) => roles.every(fits));
  if (possible.length > 1 && takesArguments(trace, handler))
    possible = possible.filter((roles) => roles.includes('shape'));
  if (possible.length > 1 && first && first.index === undefined) {
    const isText = trace.checker.isText(first.node);
    if (isText !== undefined) possible = possible.filter(([role]) => (role === 'description') === isText);
  }
  return possible.length === 1 ? possible[0] : undefined;
}

function contextIndexOf(
  trace: Tracer,
  method: string,
  list: Argument[],
  roles: Role[] | undefined,
): number | undefined {
  const values = list[1]?.values ?? [];
  if (/resource$/i.test(method))
    return kindsOf(trace, values).has('template') || parameterCount(list.at(-1)) > 2 ? 2 : 1;
  if (!method.startsWith('register')) return roles && !roles.includes('shape') ? 0 : 1;
  const configs = trace.expand(values);
  const schema = trace.expand(trace.member(configs, method === 'registerTool' ? 'inputSchema' : 'argsSchema'));
  const isLiteral = configs.length > 0 && configs.every((config) => config.kind === 'node');
  const kinds = schema.length > 0 ? kindsOf(trace, schema) : undefined;
  // The official codemod leaves descriptions and annotations under `inputSchema`.
  const isMisplaced =
    kinds?.has('annotations') ||
    (kinds?.has('text') && !kindsOf(trace, trace.member(configs, 'annotations')).has('shape'));
  const isSpread = nodesOf(configs, ts.isObjectLiteralExpression).some((it) =>
    it.properties.some(ts.isSpreadAssignment),
  );
  return isLiteral &&
    (isMisplaced || (schema.every((it) => it === UNDEFINED) && !(isSpread && parameterCount(list.at(-1)) > 1)))
    ? 0
    : 1;
}

function parameterCount(handler: Argument | undefined): number {
  return Math.max(0, ...nodesOf(handler?.values ?? [], isFunction).map((fn) => parametersOf(fn).length));
}

export function readRegistration(trace: Tracer, call: ts.CallExpression): Registration {
  const viaApps = appMethodOf(trace, call);
  const list = argumentsOf(trace, call)?.slice(viaApps ? 1 : 0);
  const handler = list?.at(-1);
  const method =
    viaApps ?? methodName(call) ?? trace.sdk(call.expression, /^McpServer\.\w+$/)?.path.slice('McpServer.'.length);
  if (!list || !handler || !method || list.length < 2) return { arguments: list ?? [], contextIndex: 1 };
  const roles = method in OVERLOADS ? rolesOf(trace, method, list.slice(1, -1), handler) : undefined;
  return { arguments: list, roles, contextIndex: contextIndexOf(trace, method, list, roles) };
}

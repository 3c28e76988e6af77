// The places where a project hands its schemas to the SDK.

import { ts } from 'ts-morph';
import type { Subproject } from '../../src/rule/subproject.js';
import { contains, keyOf, methodName, propertyValue, receiverOf, unwrap } from '../../src/syntax/nodes.js';
import { type Source, sourceOf } from '../../src/syntax/source.js';
import {
  appCalls,
  type ExternalValue,
  isZod,
  kindsOf,
  nodesOf,
  sdkCalls,
  type Tracer,
  type Value,
} from '../../src/trace/index.js';
import { versionOf } from '../../src/workspace/versions.js';

/** A schema or a shape, in the call that gives it to a tool or a prompt. */
export interface SchemaPlace {
  /** The expression that gives the schema. */
  node: ts.Node;
  values: Value[];
  key: string;
  call: ts.CallExpression;
  v1: boolean;
  /** Whether the config is written elsewhere. `node` is then the config itself if no more of it can be found. */
  isDistant: boolean;
}

const SCHEMA_KEYS: Record<string, string[]> = {
  registerTool: ['inputSchema', 'outputSchema'],
  registerPrompt: ['argsSchema'],
  update: ['paramsSchema', 'outputSchema', 'argsSchema'],
};

/** The properties with one of `keys`, in every object literal that an expression may be or spread. */
function propertiesIn(
  trace: Tracer,
  node: ts.Node,
  keys: string[],
  seen = new Set<ts.Node>(),
): ts.ObjectLiteralElementLike[] {
  const inner = unwrap(node);
  const literals = ts.isObjectLiteralExpression(inner)
    ? [inner]
    : nodesOf(trace.values(node), ts.isObjectLiteralExpression);
  return literals
    .filter((literal) => !seen.has(literal) && seen.add(literal))
    .flatMap((literal) => [...literal.properties])
    .flatMap((property) => {
      if (ts.isSpreadAssignment(property)) return propertiesIn(trace, property.expression, keys, seen);
      return keys.includes(keyOf(property.name) ?? '') ? property : [];
    });
}

export function configOf(call: ts.CallExpression): ts.Expression | undefined {
  // It comes just before the handler, also where the server is the first argument.
  return call.arguments[methodName(call) === 'update' ? 0 : Math.max(1, call.arguments.length - 2)];
}

/** Schemas in the config of `registerTool`, `registerPrompt` or `update`. The config may be written in another file. */
function configPlaces(trace: Tracer, source: Source): SchemaPlace[] {
  return Object.entries(SCHEMA_KEYS).flatMap(([method, keys]) => {
    const mayApply = method !== 'update' || keys.some((key) => source.named(key).length > 0);
    const calls = mayApply
      ? sdkCalls(trace, source, method, method === 'update' ? /^Registered(Tool|Prompt)$/ : 'McpServer')
      : [];
    return [...calls, ...appCalls(trace, source, method)].flatMap(({ call, v1 }) => {
      const config = configOf(call);
      if (!config) return [];
      const written = propertiesIn(trace, config, keys).map((property): SchemaPlace => {
        const node = propertyValue(property);
        return {
          node,
          values: trace.shallow(node),
          key: keyOf(property.name) ?? '',
          call,
          v1,
          isDistant: !contains(call, node),
        };
      });
      const isWhole = ts.isObjectLiteralExpression(config) && !config.properties.some(ts.isSpreadAssignment);
      const onlyTyped = (isWhole ? [] : keys).flatMap((key): SchemaPlace[] => {
        const values = trace.member(trace.shallow(config), key);
        const isTyped = values.some((value) => isZod(value) && value.path.endsWith('<>'));
        const isUntraced = v1 && written.length === 0 && trace.values(config).every(({ kind }) => kind === 'unknown');
        return isTyped || isUntraced ? [{ node: config, values, key, call, v1, isDistant: true }] : [];
      });
      return [...written, ...onlyTyped];
    });
  });
}

/** Shapes among the arguments of `tool` and `prompt`. */
function argumentPlaces(trace: Tracer, source: Source): SchemaPlace[] {
  return ['tool', 'prompt']
    .flatMap((method) => sdkCalls(trace, source, method, 'McpServer'))
    .flatMap(({ call }) => {
      const registration = trace.registration(call);
      const shape = registration?.arguments[(registration.roles?.indexOf('shape') ?? -1) + 1];
      return shape && registration?.roles?.includes('shape')
        ? { ...shape, key: 'inputSchema', call, v1: true, isDistant: false }
        : [];
    });
}

/** Whether the SDK only validates with a schema of the project, as for a custom method or a result. */
export function validatesWithZod(trace: Tracer, source: Source): boolean {
  const passesZod = (method: string, index: number): boolean =>
    source.methodCalls(method).some((call) => {
      const argument = call.arguments[index];
      const isOurs =
        argument &&
        trace
          .shallow(argument)
          .some((value) => isZod(value) || (value.kind === 'sdk' && value.path.includes('.extend')));
      return isOurs && trace.sdk(receiverOf(call) as ts.Node, /^(Server|Client|Protocol|ServerContext)$/);
    });
  return (
    passesZod('request', 1) ||
    passesZod('sendRequest', 1) ||
    passesZod('setRequestHandler', 0) ||
    passesZod('setNotificationHandler', 0)
  );
}

/** The specifier by which `subproject` would get the zod that made a value. Another package may be on another major. */
function specifierFor({ pkg, project }: Subproject, { module, call }: ExternalValue): string {
  const maker = call && module === 'zod' ? project.packageOf(sourceOf(call).path).declarer('zod') : undefined;
  if (!maker || maker === pkg.declarer('zod')) return module;
  const [theirs, ours] = [maker, pkg.declarer('zod')].map(
    (it) => it && versionOf(project.workspace, it, 'zod')?.split('.')[0],
  );
  return theirs === ours || (theirs === '4' && !ours) ? module : `zod/v${theirs ?? 4}`;
}

/** The specifiers of zod that a schema or a shape was made with. None where it is empty or cannot be traced. */
export function zodModulesOf(subproject: Subproject, values: Value[], depth = 0): string[] {
  const { trace } = subproject;
  const direct = (list: Value[]): string[] =>
    list.flatMap((value) => (isZod(value) ? specifierFor(subproject, value) : []));
  if (direct(values).length > 0 || depth > 1) return direct(values);
  const fields = values.filter((value) => value.kind !== 'deferred' && value.kind !== 'sdk');
  const inside = direct(trace.anyElement(fields));
  return inside.length > 0
    ? inside
    : zodModulesOf(subproject, trace.expand([...values, ...trace.anyElement(fields)]), 2);
}

/** Whether the place holds something that v2 does not take as it is, or may. */
function holdsZod(trace: Tracer, { values, v1 }: SchemaPlace): boolean {
  const kinds = kindsOf(trace, values);
  return kinds.has('shape') || kinds.has('schema') || (v1 && kinds.has('unknown'));
}

function placesCalledIn({ sources, trace }: Subproject): SchemaPlace[] {
  return sources.flatMap((source) => [...configPlaces(trace, source), ...argumentPlaces(trace, source)]);
}

/** The places with a schema that the package makes or passes, and that v2 may not take as it is. */
export function schemaPlacesOf(subproject: Subproject): SchemaPlace[] {
  const own = new Set(subproject.sources);
  return subproject.siblings
    .flatMap((it) => it.fact(placesCalledIn))
    .filter((place) => own.has(sourceOf(place.call)) || own.has(sourceOf(place.node)))
    .filter((place) => holdsZod(subproject.trace, place));
}

// What a call of mcp-handler's `createMcpHandler` has to become for release 2.
import { ts } from 'ts-morph';
import { type Edit, join, type Part, remove, replace, wrap } from '../../../src/edit/edits.js';
import type { FileContext } from '../../../src/rule/file-context.js';
import type { NodeReport, Report } from '../../../src/rule/rule.js';
import type { Subproject } from '../../../src/rule/subproject.js';
import { MCP_HANDLER } from '../../../src/sdk/dependents.js';
import {
  callOf,
  isUndefined,
  keyOf,
  propertyOf,
  propertyValue,
  stringOf,
  unwrap,
  withOwner,
} from '../../../src/syntax/nodes.js';
import { referencesTo } from '../../../src/syntax/scope.js';
import { type Source, sourceOf } from '../../../src/syntax/source.js';
import { makesRouteHandler, nodesOf, type Tracer } from '../../../src/trace/index.js';

const KEPT = /^(verboseLogs|onEvent)$/;
const DROPPED =
  /^(basePath|(streamableHttp|sse|sseMessage)Endpoint|disableSse|redisUrl|maxDuration|sessionIdGenerator)$/;
/** Next.js gives such a file the requests for one path alone. */
const ONE_PATH = /(^|\/)app\/[^[]*route\.[cm]?[jt]s$/;
const MOCKED = new RegExp(`[mM]ock(Module)?\\(\\s*['"]${MCP_HANDLER}`);
const MAY_SET_ENVIRONMENT = /(^|\/)(\.env[\w.]*|README\.md|vercel\.json|[\w.-]*compose[\w.-]*\.ya?ml)$/;

/** Where the file names the function, apart from its import. */
function namesIn(trace: Tracer, source: Source): ts.Node[] {
  return source
    .named('createMcpHandler')
    .flatMap<ts.Node>(({ parent }) =>
      ts.isImportSpecifier(parent) || ts.isBindingElement(parent) ? referencesTo(parent) : [],
    )
    .concat(source.named('createMcpHandler').map(withOwner).filter(ts.isPropertyAccessExpression))
    .filter((node) => trace.shallow(node).some(makesRouteHandler));
}

export function routeHandlersIn(trace: Tracer, source: Source): ts.CallExpression[] {
  return [...new Set(namesIn(trace, source).flatMap((node) => callOf(node) ?? []))];
}

function configOf({ arguments: [, , config] }: ts.CallExpression): ts.Node | undefined {
  return config && !isUndefined(config) ? unwrap(config) : undefined;
}

function settingOf(call: ts.CallExpression, key: string): ts.Node | undefined {
  const config = configOf(call);
  const property = config && ts.isObjectLiteralExpression(config) ? propertyOf(config, key) : undefined;
  const value = property && propertyValue(property);
  return value && !isUndefined(value) ? value : undefined;
}

/** The one path that release 1 answered on. Undefined if it is computed. */
function endpointOf(trace: Tracer, call: ts.CallExpression): string | undefined {
  const base = settingOf(call, 'basePath');
  const setting = base ?? settingOf(call, 'streamableHttpEndpoint');
  if (!setting) return '/mcp';
  const values = trace.values(setting);
  const text =
    stringOf(setting) ?? (values.length === 1 ? nodesOf(values, ts.isStringLiteralLike)[0]?.text : undefined);
  return base && text !== undefined ? `${text.replace(/\/$/, '')}/mcp` : text;
}

/** With no third argument, release 1 serves SSE wherever the environment has an address of Redis. */
function mayGetRedis({ paths, documents, project }: Subproject): boolean {
  const settings = paths.filter((it) => MAY_SET_ENVIRONMENT.test(it)).flatMap((it) => project.workspace.read(it) ?? []);
  return [...settings, ...documents].some(({ text }) => /\b(REDIS|KV)_URL\b/.test(text));
}

function obstacleIn(subproject: Subproject, call: ts.CallExpression): NodeReport | undefined {
  const config = configOf(call);
  const hasOnePath = ONE_PATH.test(sourceOf(call).path);
  const isPlain = (it: ts.ObjectLiteralElementLike): boolean =>
    KEPT.test(keyOf(it.name) ?? '') || DROPPED.test(keyOf(it.name) ?? '');
  if (
    call.arguments.some(ts.isSpreadElement) ||
    (config && !(ts.isObjectLiteralExpression(config) && config.properties.every(isPlain)))
  )
    return {
      at: config ?? call,
      message: `${MCP_HANDLER} 2 has dropped most options of the third argument, and mcp-migrate cannot read which are set here`,
      advice: 'Write them out in the call, and run again.',
    };
  const redis = config
    ? settingOf(call, 'redisUrl')
    : !hasOnePath && mayGetRedis(subproject)
      ? call.expression
      : undefined;
  if (redis && settingOf(call, 'disableSse')?.kind !== ts.SyntaxKind.TrueKeyword)
    return {
      at: redis,
      message: `This route can serve SSE through Redis, which ${MCP_HANDLER} 2 has dropped`,
      advice:
        'If no client needs SSE, set `disableSse: true` in the third argument and run again. Otherwise stay on v1.',
    };
  if (!hasOnePath && endpointOf(subproject.trace, call) === undefined)
    return {
      at: config ?? call,
      message: `${MCP_HANDLER} 2 answers on every path, and mcp-migrate cannot read which one this route is for`,
      advice: 'Write the path as a string, and run again.',
    };
  return undefined;
}

/** What in this file stands in the way of release 2. */
export function obstacleToRouteHandlers(subproject: Subproject, source: Source): Report | undefined {
  const { trace } = subproject;
  const start = source.text.search(MOCKED);
  const isHandedOn = ({ parent }: ts.Node): boolean => ts.isExportSpecifier(parent);
  const indirect =
    namesIn(trace, source).find((it) => !callOf(it)) ?? source.named('createMcpHandler').find(isHandedOn);
  const at = start >= 0 ? { start, end: start } : indirect;
  if (!at)
    return routeHandlersIn(trace, source)
      .map((call) => obstacleIn(subproject, call))
      .find(Boolean);
  return {
    at,
    message: `createMcpHandler is mocked or passed around here, and takes other arguments in ${MCP_HANDLER} 2`,
    advice: `Move to ${MCP_HANDLER} 2 by hand, and run again.`,
  };
}

/** Release 2 has one argument of options, and what is left of the third goes into it. */
function mergedOptions({ layout }: FileContext, call: ts.CallExpression): Edit[] {
  const [setup, options, third] = call.arguments;
  if (!setup || !options || !third) return [];
  const config = configOf(call) as ts.ObjectLiteralExpression | undefined;
  const all = config?.properties ?? [];
  const kept = all.filter((it) => KEPT.test(keyOf(it.name) ?? ''));
  const literal = ts.isObjectLiteralExpression(options) ? options : undefined;
  const isEmpty = isUndefined(options) || literal?.properties.length === 0;
  if (kept.length === 0) return [remove({ start: (isEmpty ? setup : options).end, end: third.end })];
  if (isEmpty && third === config)
    return [
      remove({ start: options.getStart(), end: third.getStart() }),
      ...layout.removeItems(
        all.filter((it) => !kept.includes(it)),
        all,
      ),
    ];
  const moved: Part[] = join(
    kept.map((it) => [it]),
    `,${layout.gapBefore(literal?.properties.at(-1))}`,
  );
  return [
    literal
      ? layout.appendProperties(literal, moved)
      : replace(options, ...layout.braces(...(isEmpty ? [] : ['...', options, ', ']), ...moved)),
    remove({ start: options.end, end: third.end }),
  ];
}

export function onlyAt(file: FileContext): string {
  const handler = '(request: Request) => Promise<Response>';
  const comment = file.doc(
    'mcp-handler answers on every path that reaches it, so this turns away the others.',
    '@param {string} path',
    `@param {${handler}} handler`,
    `@returns {${handler}}`,
  );
  return file.helper(
    'onlyAt',
    (name) => `${comment}
function ${name}(path${file.typed(': string')}, handler${file.typed(`: ${handler}`)}) {
  return (request${file.typed(': Request')}) =>
    new URL(request.url).pathname === path
      ? handler(request)
      : Promise.resolve(new Response('Not found', { status: 404 }));
}`,
  );
}

export function* upgradeRouteHandlers(file: FileContext): Iterable<Report> {
  const { source, trace, layout } = file;
  for (const call of routeHandlersIn(trace, source)) {
    const fix = mergedOptions(file, call);
    // A guard in front of the route, such as a middleware, may cover its one path and no other.
    if (!ONE_PATH.test(source.path))
      fix.push(wrap(call, `${onlyAt(file)}(${layout.string(endpointOf(trace, call) as string)}, `, ')'));
    yield {
      at: call.expression,
      message: `${MCP_HANDLER} 2 takes one argument of options, and leaves routing to the host`,
      fix,
    };
    const listener = settingOf(call, 'onEvent');
    if (listener)
      yield {
        at: listener,
        message: `In ${MCP_HANDLER} 2, an event has no sessionId, requestId or result, and there are no events of sessions`,
        notice: true,
      };
  }
}

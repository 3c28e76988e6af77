// As much of the SDK's types as the tracer needs, as rewrites of paths. `HandlerN` is a callback whose parameter at
// index N is the context, and `X.tool#args` the arguments of a call that a mock recorded.
import { ts } from 'ts-morph';
import { isV1Specifier } from '../sdk/packages.js';
import { findMisplaced, findV1Export } from '../sdk/v1-exports.js';
import type { Tracer } from './tracer.js';
import { findSdk, type SdkValue, STRING, UNDEFINED, type Value } from './values.js';

export const CONTEXT = 'ServerContext';
/** Goes with a context whose type lets it lack `mcpReq`. */
export const PARTIAL_CONTEXT = `${CONTEXT}#partial`;
export const STORED_HANDLER = 'Server._requestHandlers.get()';
/** A function that is given a new server to register on. */
export const SERVER_SETUP = 'ServerSetup';
/** What has `setRequestHandler`, `request` and the like. */
export const PEER = /^(Server|Client|Protocol)$/;
const REGISTER = '(?:tool|prompt|resource|register(?:Tool|Prompt|Resource))';

const SAME: Record<string, string> = {
  'McpServer.server': 'Server',
  ClientContext: CONTEXT,
  BaseContext: CONTEXT,
  ReadResourceCallback: 'Handler1',
  ReadResourceTemplateCallback: 'Handler2',
  ListResourcesCallback: 'Handler0',
  'McpServer.tool()': 'RegisteredTool',
  'McpServer.registerTool()': 'RegisteredTool',
  'McpServer.prompt()': 'RegisteredPrompt',
  'McpServer.registerPrompt()': 'RegisteredPrompt',
  'McpServer._registeredTools[]': 'RegisteredTool',
  'TemplateCallbacks.list': 'Handler0',
  'ToolUpdate.callback': 'Handler1',
  'RegisteredTool.handler': 'Handler1',
  'RegisteredTool.callback': 'Handler1',
};

const REWRITES: [RegExp, string][] = [
  [/^typeof (\w+)(\(\)|\.prototype|\.mock\.(instances\[\d*\]|results\[\d*\]\.value))$/, '$1'],
  [/^typeof (\w+)Schema\.(parse\(\)|parseAsync\(\)|safeParse\(\)\.data)$/, '$1'],
  [/^(Server|Client|Protocol)\.fallbackRequestHandler$/, 'Handler1'],
  // The arguments of one call, as vitest and jest, sinon, and node:test give them.
  [
    /\.mock\.(calls\[\d*\]|lastCall)$|\.(getCall\(\)|getCalls\(\)\[\d*\]|(first|second|third|last)Call)\.args$|\.args\[\d*\]$|#args\.arguments$/,
    '#args',
  ],
  [/^\w+\.(?:tool|prompt|register(?:Tool|Prompt))#args\[[2-4]\](\(\))$/, 'CallToolResult'],
  [/^McpServer\._registeredTools\.\w+$/, 'RegisteredTool'],
];

const at = (path: string, { v1 }: SdkValue): SdkValue => ({ kind: 'sdk', path, v1 });

export function sdkStep(value: SdkValue, step: string): SdkValue {
  const path = (value.path + step).slice(0, 200);
  const rewrite = REWRITES.find(([pattern]) => pattern.test(path));
  return at(SAME[path] ?? (rewrite ? path.replace(...rewrite) : path), value);
}

export function sdkExport(specifier: string, name: string): SdkValue {
  const isV1 = isV1Specifier(specifier);
  const v2Name = (isV1 ? findV1Export : findMisplaced)(specifier, name)?.v2Name ?? name;
  // server-legacy is a frozen copy of v1.
  return { kind: 'sdk', path: `typeof ${v2Name}`, v1: isV1 || specifier.includes('server-legacy') };
}

/** An export used as a type. */
export function sdkType(value: SdkValue, typeArguments: Value[][]): SdkValue {
  const name = value.path.replace(/^typeof /, '');
  if (!/^((Base)?ToolCallback|PromptCallback|AnyToolHandler)$/.test(name)) return at(SAME[name] ?? name, value);
  const schema = typeArguments[name === 'BaseToolCallback' ? 2 : 0];
  return at(schema === undefined || (schema.length === 1 && schema[0] === UNDEFINED) ? 'Handler0' : 'Handler1', value);
}

export function sdkResult(trace: Tracer, callee: SdkValue, call?: ts.CallExpression | ts.NewExpression): Value {
  const schema = /\.(request|sendRequest)$/.test(callee.path) ? call?.arguments?.[1] : undefined;
  const result = schema && findSdk(trace.values(schema), /^typeof \w+Schema$/);
  return result ? sdkStep(result, '.parse()') : sdkStep(callee, '()');
}

export function sdkParameter(
  trace: Tracer,
  callee: SdkValue,
  index: number,
  call?: ts.CallExpression | ts.NewExpression,
): Value[] {
  const { path } = callee;
  const count = call?.arguments?.length ?? 0;
  const one = (name: string): Value[] => [at(name, callee)];
  if (path === SERVER_SETUP) return index === 0 ? one('McpServer') : [];
  if (/^Handler\d$/.test(path)) return path === `Handler${index}` ? one(CONTEXT) : one('Argument');
  if (path === STORED_HANDLER || /#args\[\d\]$/.test(path)) return index === 1 ? one(CONTEXT) : [];
  if (new RegExp(`^McpServer\\.${REGISTER}$`).test(path)) {
    // With no call at hand, the parameter belongs to a fake of the method.
    if (!call || !ts.isCallExpression(call)) return index === 0 ? [STRING] : [sdkStep(callee, `#args[${index}]`)];
    const contextIndex = index === count - 1 ? trace.registration(call)?.contextIndex : undefined;
    return contextIndex === undefined ? [] : one(`Handler${contextIndex}`);
  }
  if (/\.set(Request|Notification)Handler$/.test(path) && !call && index === 0) return [sdkStep(callee, '#args[0]')];
  if (path.endsWith('.setRequestHandler')) return index === (call ? count - 1 : 1) ? one('Handler1') : [];
  if (path === 'typeof ResourceTemplate' && index === 1) return one('TemplateCallbacks');
  if (/^Registered(Tool|Prompt)\.update$/.test(path)) return one('ToolUpdate');
  if (/Transport\.onmessage$/.test(path) && index === 1) return one('MessageExtraInfo');
  if (/^(Client|Server)\.(?!set)\w+$/.test(path) && (index > 0 || path.endsWith('.ping')) && index === count - 1)
    return one('RequestOptions');
  return [];
}

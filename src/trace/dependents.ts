// The functions of other packages that stand in for the SDK: they hand out its server, or register on one.
import { ts } from 'ts-morph';
import { EXT_APPS, MCP_HANDLER } from '../sdk/dependents.js';
import { packageNameOf } from '../sdk/packages.js';
import { descendants } from '../syntax/nodes.js';
import { type Source, sourceOf } from '../syntax/source.js';
import { isWrittenForV1 } from '../workspace/dependents.js';
import { SERVER_SETUP } from './sdk-model.js';
import type { Tracer } from './tracer.js';
import type { ExternalValue, Value } from './values.js';

/** Each takes the server first, and then the arguments of this method. */
const APP_METHODS: Record<string, string> = {
  '.registerAppTool': 'registerTool',
  '.registerAppResource': 'registerResource',
};

const appMethod = (value: Value): string | undefined =>
  value.kind === 'external' && packageNameOf(value.module) === EXT_APPS ? APP_METHODS[value.path] : undefined;

export const makesRouteHandler = (value: Value): boolean =>
  value.kind === 'external' && packageNameOf(value.module) === MCP_HANDLER && value.path === '.createMcpHandler';

function isV1({ project }: Tracer, node: ts.Node, name: string): boolean {
  return isWrittenForV1(project.workspace, project.packageOf(sourceOf(node).path), name);
}

/** The method of `McpServer` that a call of ext-apps stands for. */
export function appMethodOf(trace: Tracer, call: ts.CallExpression): string | undefined {
  return sourceOf(call).text.includes('registerApp')
    ? trace.shallow(call.expression).map(appMethod).find(Boolean)
    : undefined;
}

/** The calls of ext-apps that stand for this method, in the form of `sdkCalls`. */
export function appCalls(trace: Tracer, source: Source, method: string): { call: ts.CallExpression; v1: boolean }[] {
  return (source.text.includes('registerApp') ? descendants(source.tree, ts.isCallExpression) : [])
    .filter((call) => call.arguments.length > 3 && appMethodOf(trace, call) === method)
    .map((call) => ({ call, v1: isV1(trace, call, EXT_APPS) }));
}

export function dependentParameter(
  trace: Tracer,
  callee: ExternalValue,
  index: number,
  call?: ts.CallExpression | ts.NewExpression,
): Value[] {
  if (!call || !ts.isCallExpression(call)) return [];
  if (makesRouteHandler(callee))
    return index === 0 ? [{ kind: 'sdk', path: SERVER_SETUP, v1: isV1(trace, call, MCP_HANDLER) }] : [];
  if (!appMethod(callee) || index !== call.arguments.length - 1) return [];
  return [
    { kind: 'sdk', path: `Handler${trace.registration(call)?.contextIndex ?? 1}`, v1: isV1(trace, call, EXT_APPS) },
  ];
}

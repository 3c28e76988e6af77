import { V1 } from './packages.js';
import { type Home, V1_MODULES } from './v1-modules.js';

export interface V1Export {
  name: string;
  v2Name: string;
  home: Home;
  isType: boolean;
}

const RENAMED: Record<string, string> = {
  McpError: 'ProtocolError',
  ErrorCode: 'ProtocolErrorCode',
  StreamableHTTPError: 'SdkHttpError',
  StreamableHTTPServerTransport: 'NodeStreamableHTTPServerTransport',
  RequestHandlerExtra: 'ServerContext',
  JSONRPCError: 'JSONRPCErrorResponse',
  JSONRPCErrorSchema: 'JSONRPCErrorResponseSchema',
  isJSONRPCError: 'isJSONRPCErrorResponse',
  isJSONRPCResponse: 'isJSONRPCResultResponse',
  ResourceReference: 'ResourceTemplateReference',
  ResourceReferenceSchema: 'ResourceTemplateReferenceSchema',
};

/** Before this release these names meant results only. Since then, and in v2, they cover errors too. */
export const RESULT_ONLY = {
  before: '1.25.0',
  names: { JSONRPCResponse: 'JSONRPCResultResponse', JSONRPCResponseSchema: 'JSONRPCResultResponseSchema' } as Record<
    string,
    string
  >,
};

const SAME_MODULE: Record<string, string> = {
  client: 'client/index',
  server: 'server/index',
  validation: 'validation/types',
  'validation/index': 'validation/types',
  'validation/ajv': 'validation/ajv-provider',
  'validation/cfworker': 'validation/cfworker-provider',
  'spec.types': 'types',
};

const exportsByModule = new Map<string, Map<string, V1Export>>();

/** A v1 specifier in its plainest form, such as `server/mcp`. */
export function v1ModuleOf(specifier: string): string {
  const path = specifier.slice(V1.length + 1).replace(/^dist\/(esm\/|cjs\/)?|(\.d\.ts|\.js|\/)$/g, '');
  return SAME_MODULE[path] ?? path;
}

function tableOf(module: string): Map<string, V1Export> {
  let table = exportsByModule.get(module);
  if (table) return table;
  table = new Map();
  exportsByModule.set(module, table);
  for (const { home, values, types } of V1_MODULES[module] ?? []) {
    for (const [names, isType] of [
      [values, false],
      [types, true],
    ] as const) {
      for (const name of names?.split(/\s+/) ?? []) {
        const v2Name = name === 'ResourceTemplate' && isType ? 'ResourceTemplateType' : (RENAMED[name] ?? name);
        table.set(name, { name, v2Name, home, isType });
      }
    }
  }
  return table;
}

export function v1ExportsOf(specifier: string): V1Export[] {
  return [...tableOf(v1ModuleOf(specifier)).values()];
}

/** Undefined for what v2 lacks. */
export function findV1Export(specifier: string, name: string): V1Export | undefined {
  const module = v1ModuleOf(specifier);
  // The experimental modules hand on some ordinary protocol types.
  return tableOf(module.startsWith('experimental') ? 'types' : module).get(name);
}

const HAS_OWN_ENTRY = /^(core|node|\w+\/stdio|server-legacy\/sse)$/;
const IMPORTED_FROM_ROOT = [
  'types',
  'shared/auth',
  'server/streamableHttp',
  'server/stdio',
  'server/sse',
  'client/stdio',
  'client/streamableHttp',
  'shared/protocol',
];

/** An export of v1 that is asked of `server` or `client`, which do not have it. The official codemod leaves such imports. */
export function findMisplaced(specifier: string, name: string): V1Export | undefined {
  if (!/^@modelcontextprotocol\/(server|client)$/.test(specifier)) return undefined;
  const found = IMPORTED_FROM_ROOT.map((module) => tableOf(module).get(name)).find(Boolean);
  // v2 has a guard of this name too, with another meaning.
  const isRenamed = name in RENAMED && name !== 'isJSONRPCResponse';
  return found && (isRenamed || HAS_OWN_ENTRY.test(found.home)) ? found : undefined;
}

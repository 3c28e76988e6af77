/** The global through which a wrapper module hands an SDK module to the host. */
export const ADAPT_KEY = 'mcp-migrate.adapt';

export interface SdkModule {
  sdk: 1 | 2;
  /** The exported functions that the host puts its own in place of. */
  replaced: string[];
}

const MODULES: [RegExp, SdkModule][] = [
  [/\/@modelcontextprotocol\/sdk\/dist\/(esm\/|cjs\/)?server\/(index|mcp)\.js$/, { sdk: 1, replaced: [] }],
  [/\/@modelcontextprotocol\/sdk\/dist\/(esm|cjs)\/server\/completable\.js$/, { sdk: 1, replaced: ['completable'] }],
  [/\/@modelcontextprotocol\/server\/dist\/index\.[cm]js$/, { sdk: 2, replaced: ['completable', 'createMcpHandler'] }],
  [/\/@modelcontextprotocol\/server\/dist\/stdio\.[cm]js$/, { sdk: 2, replaced: ['serveStdio'] }],
];

/** Goes by the resolved file, so that it also sees the SDK's own imports and those of frameworks built on it. */
export function sdkModuleAt(pathOrUrl: string): SdkModule | undefined {
  const path = pathOrUrl.replaceAll('\\', '/').replace(/\?.*/, '');
  return MODULES.find(([pattern]) => pattern.test(path))?.[1];
}

export const SCOPE = '@modelcontextprotocol';
export const V1 = `${SCOPE}/sdk`;

/** The v2 packages, at the versions that our facts hold for. */
export const V2_RANGES: Record<string, string> = {
  [`${SCOPE}/server`]: '^2.6.0',
  [`${SCOPE}/client`]: '^2.6.0',
  [`${SCOPE}/core`]: '^2.6.0',
  [`${SCOPE}/node`]: '^2.1.2',
  [`${SCOPE}/express`]: '^2.0.2',
  [`${SCOPE}/server-legacy`]: '^2.5.0',
};

/** What a v2 specifier needs beside its own package. */
export const PEERS: Record<string, string[]> = {
  [`${SCOPE}/node`]: [`${SCOPE}/server`],
  [`${SCOPE}/express`]: [`${SCOPE}/server`, 'express'],
  [`${SCOPE}/server-legacy/auth`]: ['express'],
};

/** What an install of v1 brought along, so that projects could import it without declaring it. zod is decided apart. */
export const BROUGHT_BY_V1: Record<string, string> = {
  '@hono/node-server': '^1.19.9',
  ajv: '^8.17.1',
  'ajv-formats': '^3.0.1',
  'content-type': '^1.0.5',
  cors: '^2.8.5',
  'cross-spawn': '^7.0.5',
  eventsource: '^3.0.2',
  'eventsource-parser': '^3.0.0',
  express: '^5.2.1',
  'express-rate-limit': '^8.2.1',
  hono: '^4.11.4',
  jose: '^6.1.3',
  'pkce-challenge': '^5.0.0',
  'raw-body': '^3.0.0',
  'zod-to-json-schema': '^3.25.1',
};

export const ZOD_3_RANGE = '^3.25.76';
export const ZOD_4_RANGE = '^4.2.0';

/** Packages that take the schemas of whichever zod is installed, and may need it to be zod 3. */
export const MAY_NEED_ZOD_3 =
  /zod|^(openai|ai|langchain|fastmcp|agents)$|^@(ai-sdk|langchain|mastra|trpc|t3-oss|openai|anthropic-ai)\//;

export function packageNameOf(specifier: string): string {
  return specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
}

export function isV1Specifier(specifier: string): boolean {
  return packageNameOf(specifier) === V1;
}

export function isSdkSpecifier(specifier: string): boolean {
  return isV1Specifier(specifier) || packageNameOf(specifier) in V2_RANGES;
}

// The known packages whose interface is made of v1 objects, and what each offers for v2.
import { SCOPE } from './packages.js';

export const MCP_HANDLER = 'mcp-handler';
export const EXT_APPS = `${SCOPE}/ext-apps`;

/** A release on v2 that a run moves to, along with the code. */
export interface Upgrade {
  range: string;
  /** The v2 packages that it needs beside it. */
  peers: string[];
  needsZod4?: boolean;
}

export const UPGRADES: Record<string, Upgrade> = {
  [MCP_HANDLER]: { range: '^2.4.0', peers: [`${SCOPE}/server`] },
  [EXT_APPS]: { range: '^2.2.0', peers: [`${SCOPE}/client`, `${SCOPE}/core`], needsZod4: true },
};

interface Dependent {
  /** The first major that is built on v2 alone. */
  onV2From?: number;
  advice: string;
}

const noRelease = (name: string, newest: string, otherwise = ''): [string, Dependent] => [
  name,
  {
    advice: `${name} had no release for v2 as of ${newest}. Stay on v1 until it has one${otherwise && `, or ${otherwise}`}.`,
  },
];
const OWN_TRANSPORT = `serve with createMcpHandler of ${SCOPE}/server, which needs no other package`;

/** Also what is taken to be on v1 where neither an install nor a lockfile can say. */
export const DEPENDENTS: Record<string, Dependent> = {
  [MCP_HANDLER]: { onV2From: 2, advice: `${MCP_HANDLER} 2 is built on v2, and has neither SSE nor Redis.` },
  [EXT_APPS]: { onV2From: 2, advice: `${EXT_APPS} 2 is built on v2, and needs zod 4.2.` },
  '@vercel/mcp-adapter': {
    advice: `It is now called ${MCP_HANDLER}. Install and import ${MCP_HANDLER}@1 in its place, and run again.`,
  },
  '@rekog/mcp-nest': {
    onV2From: 2,
    advice:
      '@rekog/mcp-nest 2 is built on v2. It needs zod 4, and an McpStrategy in place of McpModule.forRoot(). Follow its migration guide, and run again.',
  },
  '@langchain/mcp-adapters': {
    onV2From: 2,
    advice: '@langchain/mcp-adapters 2 is built on v2, and needs @langchain/core 1.2.6. Move to it, and run again.',
  },
  '@mcp-b/transports': { onV2From: 5, advice: '@mcp-b/transports 5.1 is built on v2. Move to it, and run again.' },
  agents: {
    advice:
      'agents 0.36 takes a v2 server through its createMcpHandler only, and McpAgent stays on v1. Serve with that createMcpHandler, and run again with --partial.',
  },
  ...Object.fromEntries([
    noRelease('@hono/mcp', '0.3.5', OWN_TRANSPORT),
    noRelease('fastify-mcp', '3.0.0', OWN_TRANSPORT),
    noRelease('express-mcp-handler', '0.3.0', OWN_TRANSPORT),
    noRelease('@smithery/sdk', '4.3.0'),
    noRelease('@anthropic-ai/claude-agent-sdk', '0.3.358'),
    noRelease('agnost', '0.2.1', 'take it out'),
    noRelease('mcpcat', '0.1.17', 'take it out'),
    noRelease('mcp-auth', '0.2.0'),
  ]),
};

export function adviceOn(name: string): string {
  return (
    DEPENDENTS[name]?.advice ??
    `mcp-migrate does not know whether ${name} has a release for v2. If it has, move to it and run again.`
  );
}

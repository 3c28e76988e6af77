// Generated code that tells the eras apart.
import { SCOPE } from '../../../src/sdk/packages.js';

export const SERVER = `${SCOPE}/server`;

export const ROUTING = {
  FIRST_MODERN_VERSION: { code: `const FIRST_MODERN_VERSION = '2026-07-28';` },
  isModernRequest: {
    code: `/**
 * A request that names a session is never modern: only the session route can tell whether that session exists.
§ * @param {{ headers: Record<string, unknown> }} request
 */
function isModernRequest(request«: { headers: Record<string, unknown> }»)«: boolean» {
  const version = request.headers['mcp-protocol-version'];
  return typeof version === 'string' && version >= FIRST_MODERN_VERSION && !('mcp-session-id' in request.headers);
}`,
  },
  isModernFetch: {
    code: `/**
 * A request that names a session is never modern: only the session route can tell whether that session exists.
§ * @param {Request} request
 */
function isModernFetch(request«: Request»)«: boolean» {
  const version = request.headers.get('mcp-protocol-version') ?? '';
  return version >= FIRST_MODERN_VERSION && !request.headers.has('mcp-session-id');
}`,
  },
  protocolOf: {
    imports: { [SERVER]: 'type McpServer, type Server' },
    code: `§/** @param {McpServer | Server} server */
function protocolOf(server«: McpServer | Server»)«: Server» {
  return 'server' in server ? server.server : server;
}`,
  },
  isModern: {
    code: `§/** @param {McpServer | Server} server */
function isModern(server«: McpServer | Server»)«: boolean» {
  return (protocolOf(server).getNegotiatedProtocolVersion() ?? '') >= FIRST_MODERN_VERSION;
}`,
  },
};

/** The JSDoc of a function that gives back the server that it takes. */
export const ADAPTER_TAGS = `§ * @template {McpServer | Server} S
§ * @param {S} server`;

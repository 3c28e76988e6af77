/**
 * The `iss` parameters of the latest OAuth callbacks, by their code.
 * @type {Map<unknown, string>}
 */
const issuers = new Map();

/**
 * The `iss` that came with this authorization code.
 * @param {unknown} code
 */
export function issuerOf(code) {
  return issuers.get(code);
}

/**
 * Keeps the `iss` of an OAuth callback until its code is exchanged, for the MCP SDK to check.
 * Code that hands on both together does not need this file.
 * @template T
 * @param {T} code
 * @param {unknown} iss
 * @returns {T}
 */
export function rememberIssuer(code, iss) {
  if (typeof iss === 'string') issuers.set(code, iss);
  if (issuers.size > 1000) issuers.delete(issuers.keys().next().value);
  return code;
}

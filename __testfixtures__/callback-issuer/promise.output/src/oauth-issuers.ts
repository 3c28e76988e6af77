/** The `iss` parameters of the latest OAuth callbacks, by their code. */
const issuers = new Map<unknown, string>();

/** The arguments of `finishAuth()` for this code. */
export function withIssuer(code: string): [string, string | undefined] {
  return [code, issuers.get(code)];
}

/**
 * Keeps the `iss` of an OAuth callback until its code is exchanged, for the MCP SDK to check.
 * Code that hands on both together does not need this file.
 */
export function rememberIssuer<T>(code: T, iss: unknown): T {
  if (typeof iss === 'string') issuers.set(code, iss);
  if (issuers.size > 1000) issuers.delete(issuers.keys().next().value);
  return code;
}

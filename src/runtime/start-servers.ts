import { parseTsconfig } from 'get-tsconfig';
import { type Found, findServers, type RouteOptions } from './find-servers.js';
import { type Launch, ServerFailure, ServerProcess } from './server-process.js';

/** What Node says of a type that is re-exported as if it were a value. */
const TYPE_AS_VALUE = /SyntaxError: (The requested module .* does not provide an export|Named export .* not found)/;

function describesTypesToDecorators(tsconfig: string): boolean {
  try {
    return parseTsconfig(tsconfig).compilerOptions?.emitDecoratorMetadata === true;
  } catch {
    // tsx reports a tsconfig that cannot be read.
    return false;
  }
}

/**
 * Starts the entry, and hosts its servers on `port`. Compiling the project whole takes seconds, so it is done only
 * where that is needed; the host's `launch` tells how to start the same entry again.
 */
export async function startServers(
  launch: Launch,
  options: RouteOptions,
  port = 0,
): Promise<Found & { host: ServerProcess }> {
  const { tsconfig } = launch;
  const compileWith = launch.compileWith ?? (tsconfig && describesTypesToDecorators(tsconfig) ? tsconfig : undefined);
  const host = new ServerProcess({ ...launch, compileWith });
  try {
    return { host, ...(await findServers(host, options, port)) };
  } catch (error) {
    await host.stop();
    if (compileWith || !tsconfig || !(error instanceof ServerFailure && TYPE_AS_VALUE.test(error.stderr))) throw error;
    launch.onOutput?.('Starting again, with the project compiled as tsc would.\n');
    return startServers({ ...launch, compileWith: tsconfig }, options, port);
  }
}

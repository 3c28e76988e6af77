import type { Route } from '../runtime/find-servers.js';

/** Ends the run early. Exit code 1 says that the migrated side is at fault, and 2 that it could not be judged. */
export class CheckFailure extends Error {
  constructor(
    message: string,
    readonly stderr = '',
    readonly exitCode: 1 | 2 = 2,
    /** The entry ran, but offered no server, so another is worth trying. */
    readonly isNotFound = false,
    /** The routes that were tried for one, if it listens. */
    readonly routes?: Route[],
  ) {
    super(message);
  }
}

/** Like `Promise.all`, but it waits for all, and the failure of the original comes before that of the migrated side. */
export async function inOrder<Values extends unknown[]>(
  ...work: { [Index in keyof Values]: Promise<Values[Index]> | Values[Index] }
): Promise<Values> {
  await Promise.allSettled(work);
  return Promise.all(work) as Promise<Values>;
}

/** The run cannot go on for a reason that the user can fix. It is shown with no stack trace, and exits with 2. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
}

/** Goes by name, because each bundle has its own copy of the class. */
export function isUsageError(error: unknown): error is UsageError {
  return error instanceof Error && error.name === 'UsageError';
}

// The two kinds of fault that a user can mend. Anything else that is thrown is a bug of ours.

/** The input is bad or the work failed. The message says where, what, and what to do. */
export class InputError extends Error {
  override name = 'InputError'
}

/** The options contradict each other or make no sense, whatever the input holds. */
export class UsageError extends Error {
  override name = 'UsageError'
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** Whether the operating system refused something: a missing file, a full disk, no permission. */
export function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && 'syscall' in error
}

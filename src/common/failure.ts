/** Why a command could not do its job. Each kind has its own exit code. */
export type FailureKind = "failed" | "usage" | "credentials" | "partial" | "cancelled" | "refused";

/**
 * An error meant for the user, shown without a stack trace. The message says what went wrong and
 * where; the hint says what to do. What a test finds out about a server is a Finding instead.
 */
export class Failure extends Error {
  constructor(readonly kind: FailureKind, message: string, readonly hint?: string) {
    super(message);
  }
}

/** The message of anything that was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

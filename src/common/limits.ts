/** Past one of these the work is refused quickly, with a message that names the limit. */
export const LIMITS = {
  /** One message or one input file. */
  messageBytes: 64 * 1024 * 1024,
  jsonNesting: 128,
  listingPages: 1_000,
  listingEntries: 20_000,
  /** One generated set of arguments, as JSON. */
  sampleBytes: 64 * 1024,
} as const;

/** A timer that is set for longer fires at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** How messages name {@link LIMITS.messageBytes}. */
export const MESSAGE_LIMIT = `the limit of ${LIMITS.messageBytes / 1024 / 1024} MiB`;

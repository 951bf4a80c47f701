/** After work that never yields, throws if Ctrl+C came meanwhile. */
export async function hearInterruption(signal: AbortSignal): Promise<void> {
  // Deno looks for signals only when it is idle, and on a busy machine one timer may be due at once.
  for (let turn = 0; turn < 3; turn++) await new Promise((resolve) => setTimeout(resolve, 1));
  signal.throwIfAborted();
}

import { createIfAbsent } from "./files.ts";

const POLL_MS = 20;
/** A holder needs milliseconds, so a lock that lasts this long was left by a killed process. */
const ABANDONED_MS = 5000;

/**
 * Waits until no other process is changing a file, and keeps them out until it is disposed of. The
 * lock is a file beside it, since the file itself is replaced and may not exist yet.
 */
export async function lockFile(path: string): Promise<Disposable> {
  const lock = `${path}.lock`;
  for (let waited = 0; !createIfAbsent(lock); waited += POLL_MS) {
    if (waited > 0 && waited % ABANDONED_MS === 0) remove(lock);
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
  return { [Symbol.dispose]: () => remove(lock) };
}

function remove(path: string): void {
  try {
    Deno.removeSync(path);
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
}

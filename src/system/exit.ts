const unfinished = new Set<Promise<unknown>>();

/** Marks work that the process must not exit in the middle of, even when nobody waits for it. */
export function finishBeforeExit<T>(work: Promise<T>): Promise<T> {
  unfinished.add(work);
  return work.finally(() => unfinished.delete(work));
}

/** Settles when all such work has ended. */
export async function readyToExit(): Promise<void> {
  await Promise.allSettled(unfinished);
}

import { Failure, messageOf } from "../common/failure.ts";
import { writeFiles } from "../system/files.ts";
import { pause } from "../transport/waiting.ts";
import { type AuthContext, canonicalUrl } from "./context.ts";
import { type Entry, entryPath, fileIn, readEntry, STORE_FORMAT, storeFolder } from "./store.ts";

const LOCK_POLL_MS = 20;
const LOCK_PATIENCE_MS = 120_000;

/** A server's entry, which no other run can change until this is disposed of. */
export interface LockedEntry extends Disposable {
  path: string;
  read(): Entry;
  /** Like `read`, but a damaged file is empty: for work that replaces it anyway. */
  salvage(): Entry;
  write(entry: Entry): void;
  /** False when there was nothing to remove. */
  remove(): boolean;
}

/**
 * Waits for the store's lock, which the system releases even if its holder is killed. A refresh
 * token works once, so two runs must not both spend it.
 */
export async function lockEntry(context: AuthContext): Promise<LockedEntry> {
  const folder = requiredFolder();
  const path = entryPath(context, folder);
  const lock = openLock(folder);
  try {
    await acquire(context, lock, folder);
  } catch (error) {
    lock.close();
    throw error;
  }
  return {
    path,
    read: () => readEntry(context, folder),
    salvage: () => {
      try {
        return readEntry(context, folder);
      } catch (error) {
        if (error instanceof Failure) return {};
        throw error;
      }
    },
    write: (entry) => {
      const file = { format: STORE_FORMAT, url: canonicalUrl(context.target), ...entry };
      writeFiles([{ path, content: `${JSON.stringify(file, null, 2)}\n`, mode: 0o600 }]);
    },
    remove: () => {
      try {
        Deno.removeSync(path);
        return true;
      } catch (error) {
        if (error instanceof Deno.errors.NotFound) return false;
        throw error;
      }
    },
    [Symbol.dispose]: () => lock.close(),
  };
}

function requiredFolder(): string {
  const folder = storeFolder((name) => Deno.env.get(name));
  if (folder) return folder;
  throw new Failure(
    "usage",
    "There is no config folder to keep tokens in.",
    "Set XDG_CONFIG_HOME to an absolute path.",
  );
}

function openLock(folder: string): Deno.FsFile {
  try {
    Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
    // A folder that was restored from a backup may have lost its mode.
    if (Deno.build.os !== "windows") Deno.chmodSync(folder, 0o700);
    return Deno.openSync(fileIn(folder, "lock"), { write: true, create: true, mode: 0o600 });
  } catch (error) {
    if (error instanceof Deno.errors.NotCapable) throw error;
    throw new Failure(
      "failed",
      `Cannot keep tokens in ${folder}: ${messageOf(error)}`,
      "Make that folder writable, or set XDG_CONFIG_HOME to another one.",
    );
  }
}

// Polling, because a blocked lock() can be neither cancelled nor given up on.
async function acquire(context: AuthContext, lock: Deno.FsFile, folder: string): Promise<void> {
  for (let waited = 0; !lock.tryLockSync(true); waited += LOCK_POLL_MS) {
    if (waited === 0) context.debug("waiting for another run to finish with the stored tokens");
    if (waited >= LOCK_PATIENCE_MS) {
      const message = `Another run does not let go of ${fileIn(folder, "lock")}.`;
      throw new Failure("failed", message, "End it.");
    }
    await pause(LOCK_POLL_MS, context.signal);
  }
}

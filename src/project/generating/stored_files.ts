/** What `generate` does about the files that are already where it writes. */
import { Failure } from "../../common/failure.ts";
import { asObject, type Json } from "../../common/json.ts";
import { oneLine } from "../../common/text.ts";
import { casesIn } from "../../engine/model/case.ts";
import type { Suite } from "../../plan/suite.ts";
import { isSealed } from "../../postman/fingerprint.ts";
import type { OwnWork } from "../../postman/stored/own_work.ts";
import { isDevice, type OutputFile, pathExists } from "../../system/files.ts";
import { parseJsonc } from "../../system/jsonc.ts";

const MOST_NAMED = 5;

/** What a user did to the collection that is about to be replaced. */
export interface StoredCollection {
  own: OwnWork;
  /** The file as it is, when generating again would undo an edit, and what to say about that. */
  backup?: { file: OutputFile; warning: string };
}

/** Undefined when there is no such file, or nobody touched it. Refuses one that we did not write. */
export async function storedCollection(
  path: string,
  suite: Suite,
): Promise<StoredCollection | undefined> {
  if (path === "-" || !isStored(path)) return undefined;
  {
    using file = reading(path, Deno.openSync);
    if (isSealed(file)) return undefined;
  }
  const stored = await readStored(path);
  if (!stored) return undefined;
  const { ownWorkIn } = await import("../../postman/stored/collection.ts");
  const own = ownWorkIn(
    stored.document,
    () => new Set(casesIn(suite.folders).map((it) => it.name)),
  );
  if (!own) throw refusal(path, "a collection that mcp2postman wrote", "--output");
  if (own.edited.length === 0 && !own.unrecorded) return { own };

  // It may hold a secret that was typed in.
  const file = { path: backupPath(path), content: stored.text, mode: 0o600 };
  const more = own.edited.length - MOST_NAMED;
  const names = oneLine(own.edited.slice(0, MOST_NAMED).join(", ")) +
    (more > 0 ? ` and ${more} more` : "");
  const what = own.unrecorded
    ? `An older version wrote ${path}, so an edited request cannot be told from the others.`
    : `These were edited in ${path}, and are generated again: ${names}.`;
  return { own, backup: { file, warning: `${what} The file as it was is kept as ${file.path}.` } };
}

/** Refuses to put a snapshot in the place of a file that is none. */
export async function requireSnapshotAt(path: string | undefined): Promise<void> {
  const stored = path !== undefined && isStored(path) && await readStored(path);
  if (!stored) return;
  const { format, protocol_version } = asObject(stored.document);
  if (protocol_version === undefined && !String(format).includes("snapshot@")) {
    throw refusal(path, "a snapshot", "--snapshot-out");
  }
}

/** A device, a pipe or a redirected stream is written to and not replaced. */
function isStored(path: string): boolean {
  if (isDevice(path)) return false;
  try {
    return Deno.statSync(path).isFile;
  } catch (error) {
    if (error instanceof Deno.errors.NotCapable) throw error;
    // Writing names the cause.
    return false;
  }
}

/** Undefined for an empty file. A collection may be larger than any input, so there is no limit. */
async function readStored(path: string): Promise<{ text: string; document: Json } | undefined> {
  const text = new TextDecoder().decode(reading(path, Deno.readFileSync));
  if (text.trim() === "") return undefined;
  try {
    return { text, document: await parseJsonc(text, path) };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const hint =
      "It may hold your work, so it is not overwritten. Mend it, remove it, or name another.";
    throw new Failure("usage", error.message, hint);
  }
}

function reading<T>(path: string, read: (path: string) => T): T {
  try {
    return read(path);
  } catch (error) {
    if (error instanceof Deno.errors.NotCapable) throw error;
    const message = `${path} cannot be read, so it is not overwritten.`;
    throw new Failure("usage", message, "Check its permissions, or name another file.");
  }
}

function backupPath(path: string): string {
  for (let copy = 1;; copy++) {
    const candidate = `${path.replace(/\.json$/, "")}.backup-${copy}.json`;
    if (!pathExists(candidate)) return candidate;
  }
}

function refusal(path: string, what: string, flag: string): Failure {
  const message = `${path} is not ${what}, so it is not overwritten. Nothing was written.`;
  return new Failure("usage", message, `Choose another file with ${flag}, or remove this one.`);
}

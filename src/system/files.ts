import { Failure, messageOf } from "../common/failure.ts";
import { LIMITS, MESSAGE_LIMIT } from "../common/limits.ts";

/** Reads a UTF-8 file. `role` names it in errors: "values file", "snapshot". */
export function readText(path: string, role: string): string {
  const text = readTextIfPresent(path, role);
  if (text !== undefined) return text;
  throw new Failure("usage", `The ${role} ${path} does not exist.`, "Check the path.");
}

/** Like {@link readText}, but a missing file is undefined. */
export function readTextIfPresent(path: string, role: string): string | undefined {
  try {
    using file = Deno.openSync(path);
    const text = new TextGatherer(`The ${role} ${path}`);
    const buffer = new Uint8Array(256 * 1024);
    for (let length; (length = file.readSync(buffer)) !== null;) {
      text.add(buffer.subarray(0, length));
    }
    return text.finish();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw asFailure(error, "usage", `Cannot read the ${role} ${path}`, "Check the path.");
  }
}

/** Gathers the chunks of a file or a pipe into text, up to the limit. */
export class TextGatherer {
  private readonly decoder = new TextDecoder("utf-8", { fatal: true });
  private text = "";
  private bytes = 0;

  /** `source` starts the sentence of an error. */
  constructor(private readonly source: string) {}

  /** Takes the next chunk. */
  add(chunk: Uint8Array): void {
    this.bytes += chunk.length;
    if (this.bytes > LIMITS.messageBytes) {
      throw new Failure("usage", `${this.source} is larger than ${MESSAGE_LIMIT}.`);
    }
    this.text += this.decode(chunk);
  }

  /** The whole text. */
  finish(): string {
    return this.text + this.decode(undefined);
  }

  private decode(chunk: Uint8Array | undefined): string {
    try {
      return this.decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw new Failure("usage", `${this.source} is not UTF-8 text.`, "Save it as UTF-8.");
    }
  }
}

/** A file to write. Large content comes in pieces, so that it is never whole in memory. */
export interface OutputFile {
  path: string;
  content: string | Iterable<string>;
  /** Permission bits. Without them, a file that exists keeps its own. */
  mode?: number;
}

/**
 * Writes files so that none is ever seen half written: each goes to a temporary file beside it,
 * and only when all are complete do they take their names. Missing folders are created.
 */
export function writeFiles(files: OutputFile[]): void {
  const staged: { temporary: string; path: string }[] = [];
  let current = "";
  try {
    for (const file of files) {
      current = file.path;
      const existing = statIfPresent(file.path);
      if (existing && !existing.isFile) {
        // A device or a pipe, such as /dev/null, must not be replaced.
        using stream = Deno.openSync(file.path, { write: true });
        writeAll(stream, file.content);
        continue;
      }
      const path = existing ? Deno.realPathSync(file.path) : file.path;
      const temporary = `${path}.${Math.random().toString(36).slice(2)}.tmp`;
      if (!existing) makeFolderFor(path);
      const mode = file.mode ?? existing?.mode ?? undefined;
      using stream = Deno.openSync(temporary, { write: true, createNew: true, mode });
      staged.push({ temporary, path });
      writeAll(stream, file.content);
    }
    while (staged[0]) {
      current = staged[0].path;
      Deno.renameSync(staged[0].temporary, current);
      staged.shift();
    }
  } catch (error) {
    for (const { temporary } of staged) Deno.removeSync(temporary);
    throw writeFailure(error, current);
  }
}

/** Creates an empty file. False when the name is taken, however many processes try at once. */
export function createIfAbsent(path: string): boolean {
  try {
    makeFolderFor(path);
    Deno.openSync(path, { write: true, createNew: true }).close();
    return true;
  } catch (error) {
    if (error instanceof Deno.errors.AlreadyExists) return false;
    throw writeFailure(error, path);
  }
}

/** Whether a path names a device, such as /dev/stdout, wherever that is redirected to. */
export function isDevice(path: string): boolean {
  return /^\/dev\/(?!shm\/)/.test(path);
}

/** Whether a path leads to a device or a pipe, where a second write would add to the first. */
export function isStream(path: string): boolean {
  return isDevice(path) || (pathExists(path) && !Deno.statSync(path).isFile);
}

/** Writes all of the text, however little each system call takes. */
export function writeAll(
  writer: { writeSync(bytes: Uint8Array): number },
  content: string | Iterable<string>,
): void {
  const encoder = new TextEncoder();
  for (const piece of typeof content === "string" ? [content] : content) {
    const bytes = encoder.encode(piece);
    for (let done = 0; done < bytes.length;) done += writer.writeSync(bytes.subarray(done));
  }
}

/** Whether a path is known to exist. Without the permission to look, it is not. */
export function pathExists(given: string, cwd?: string): boolean {
  const path = cwd === undefined || /^(?:[/\\]|[A-Za-z]:)/.test(given) ? given : `${cwd}/${given}`;
  try {
    // Asking first keeps Deno from prompting for something optional.
    if (Deno.permissions.querySync({ name: "read", path }).state !== "granted") return false;
    Deno.statSync(path);
    return true;
  } catch {
    return false;
  }
}

function makeFolderFor(path: string): void {
  const folder = /^(.+)[/\\][^/\\]+$/.exec(path)?.[1];
  if (folder && !statIfPresent(folder)) Deno.mkdirSync(folder, { recursive: true });
}

function writeFailure(error: unknown, path: string): unknown {
  const hint = "Check that the folder is writable and that the disk has room.";
  return asFailure(error, "failed", `Cannot write ${path}`, hint);
}

function statIfPresent(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.statSync(path);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw error;
  }
}

/** A missing permission passes through: the command line turns it into the flag to add. */
function asFailure(error: unknown, kind: Failure["kind"], what: string, hint: string): unknown {
  if (error instanceof Failure || error instanceof Deno.errors.NotCapable) return error;
  return new Failure(kind, `${what}: ${messageOf(error).replace(/\.? \(os error.*/s, "")}.`, hint);
}

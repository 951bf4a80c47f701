import { dirname, join, resolve, sep } from "node:path";
import { Failure } from "../common/failure.ts";
import { readText, readTextIfPresent } from "../system/files.ts";
import type { Secrets } from "../common/secrets.ts";
import type { Field } from "./field.ts";
import type { Variables } from "./variables.ts";
import { yamlField } from "./yaml.ts";

/** What reading a saved request needs from the command line. */
export interface SavedContext {
  /** Receives the collection's variables. */
  variables: Variables;
  secrets: Secrets;
  warn(message: string): void;
}

/** A request, or the definition of a collection or a folder. */
export interface SavedFile {
  path: string;
  root: Field;
}

const COLLECTIONS = join("postman", "collections");
const REQUEST_FILE = /\.request\.ya?ml$/i;

/** The request with this path or id. */
export function findRequest(pathOrId: string): SavedFile {
  const isPath = /[/\\]|\.ya?ml$/i.test(pathOrId);
  if (isPath) return savedFile(pathOrId, readText(pathOrId, "saved request"));
  const paths = [...requestPaths(COLLECTIONS)].sort();
  const [found, twin] = paths.flatMap((path) => {
    const text = readText(path, "saved request");
    // Parsing only the likely files is quick, and leaves unrelated broken ones alone.
    const likely = text.match(/\bid["']?\s*:.*/g)?.some((line) => line.includes(pathOrId));
    const file = likely ? savedFile(path, text) : undefined;
    return file?.root.get("id").text() === pathOrId ? [file] : [];
  });
  if (found && twin) {
    const message = `Both ${found.path} and ${twin.path} have the id "${pathOrId}".`;
    throw new Failure("usage", message, "Give the path of the one you mean.");
  }
  if (found) return found;
  const namesake = paths.find((path) => path.replace(REQUEST_FILE, "").endsWith(sep + pathOrId));
  throw new Failure(
    "usage",
    `No request under ${COLLECTIONS} has the id "${pathOrId}".`,
    namesake
      ? `Did you mean --request "${namesake}"?`
      : 'Give the path of a .request.yaml file, or run this in the folder that holds "postman".',
  );
}

/** The definitions above a request: its collection's first, its own folder's last. */
export function definitionsAbove(requestPath: string): SavedFile[] {
  const definitions: SavedFile[] = [];
  for (let folder = dirname(requestPath);; folder = join(folder, "..")) {
    const absolute = resolve(folder);
    if (absolute.endsWith(sep + COLLECTIONS) || absolute === dirname(absolute)) break;
    const path = join(folder, ".resources", "definition.yaml");
    const text = readTextIfPresent(path, "definition");
    if (text !== undefined) definitions.unshift(savedFile(path, text));
    // A folder needs no definition, but outside a workspace nothing else marks the collection's top.
    else if (!absolute.includes(sep + COLLECTIONS + sep)) break;
  }
  return definitions;
}

function savedFile(path: string, text: string): SavedFile {
  return { path, root: yamlField(text, path) };
}

function* requestPaths(folder: string): Generator<string> {
  try {
    for (const entry of Deno.readDirSync(folder)) {
      const path = join(folder, entry.name);
      if (entry.isDirectory) yield* requestPaths(path);
      else if (REQUEST_FILE.test(entry.name)) yield path;
    }
  } catch (error) {
    if (error instanceof Deno.errors.NotCapable) throw error;
    // A folder that is missing or closed to us holds no request that we could use.
  }
}

import { Failure } from "../common/failure.ts";
import {
  asObject,
  asString,
  getOwn,
  isObject,
  type Json,
  type JsonObject,
} from "../common/json.ts";
import { LIMITS } from "../common/limits.ts";
import { clip, show } from "../common/text.ts";
import { type Listing, LISTINGS, Pager } from "../protocol/listings.ts";
import { type Snapshot, SNAPSHOT_FORMAT, type Source } from "../protocol/snapshot.ts";
import { splitUrl } from "../target/url.ts";
import { isRevision, warningsAbout } from "./published.ts";

type Test = (value: Json | undefined) => boolean;

const isText: Test = (value) => typeof value === "string";
const isListingName: Test = (value) => getOwn(LISTINGS, asString(value) ?? "") !== undefined;
const listOf = (test: Test): Test => (value) => Array.isArray(value) && value.every(test);
const mapOf = (test: Test): Test => (value) => isObject(value) && Object.values(value).every(test);

/** Each optional key besides the listings, with what it must be. */
const SHAPES: Record<string, [Test, string]> = {
  supported_versions: [listOf(isText), "a list of strings"],
  server_info: [isObject, "an object"],
  capabilities: [isObject, "an object"],
  client_capabilities: [isObject, "an object"],
  without_capabilities: [
    mapOf((value) => {
      const { lacks, has } = asObject(value);
      return listOf(isText)(lacks) && listOf((entry) => isText(asObject(entry).name))(has);
    }),
    '"lacks" (names) and "has" (entries) by listing name',
  ],
  instructions: [isText, "a string"],
  completions: [mapOf(mapOf(mapOf(isText))), "strings by kind, name and argument"],
  unsupported: [listOf(isListingName), "a list of listing names"],
  partial: [
    (value) => mapOf(isText)(value) && Object.keys(asObject(value)).every(isListingName),
    "reasons by listing name",
  ],
  protection: [
    (value) => {
      const { open_listing = true, ...texts } = asObject(value);
      return isObject(value) && open_listing === true && mapOf(isText)(texts);
    },
    'an object of strings, with "open_listing" true or absent',
  ],
  source: [isObject, "an object"],
  warnings: [listOf(isText), "a list of strings"],
};

/** Checks the content of a snapshot file, and fills in what it may leave out. */
export function snapshotFrom(document: Json, path: string): Snapshot {
  const refuse = (problem: string): never => {
    const hint = "Write one with `mcp2postman inspect --json` or with --snapshot-out.";
    throw new Failure("usage", `${path} is not a usable snapshot: ${problem}.`, hint);
  };
  if (!isObject(document)) return refuse("it is not a JSON object");
  const { format, protocol_version } = document;
  if ((format ?? SNAPSHOT_FORMAT) !== SNAPSHOT_FORMAT) {
    refuse(`its format is ${clip(show(format), 80)}, and this release reads "${SNAPSHOT_FORMAT}"`);
  }
  if (protocol_version === undefined) {
    refuse(document.item ? "it is a Postman collection" : 'it has no "protocol_version"');
  }
  if (!isRevision(protocol_version)) refuse('"protocol_version" must be a date, as 2025-11-25');

  const snapshot: JsonObject = {
    protocol_version,
    server_info: {},
    capabilities: {},
    instructions: null,
  };
  for (const listing of Object.values(LISTINGS)) {
    const entries = snapshot[listing.name] = document[listing.name] ?? [];
    const problem = listingProblem(entries, listing);
    if (problem) refuse(problem);
  }
  for (const [key, [fits, shape]] of Object.entries(SHAPES)) {
    const value = document[key] ?? null;
    if (value === null) continue;
    if (!fits(value)) refuse(`"${key}" must be ${shape}`);
    snapshot[key] = value;
  }
  snapshot.source = withoutSecrets(asObject(document.source));
  snapshot.warnings ??= [];
  // A file may list a name twice; as in a live listing, the first stands.
  for (const listing of Object.values(LISTINGS)) dropRepeats(snapshot as Snapshot, listing);
  return snapshot as Snapshot;
}

function listingProblem(entries: Json, { name, identity }: Listing): string | undefined {
  if (!Array.isArray(entries)) return `"${name}" must be a list`;
  if (entries.length > LIMITS.listingEntries) {
    return `"${name}" is longer than the limit of ${LIMITS.listingEntries} entries`;
  }
  const index = entries.findIndex((entry) => !isText(asObject(entry)[identity]));
  return index < 0 ? undefined : `${name}[${index}] must be an object with a string "${identity}"`;
}

function dropRepeats(snapshot: Snapshot, listing: Listing): void {
  const pager = new Pager(listing, false);
  pager.add({ [listing.field]: snapshot[listing.name] });
  Object.assign(snapshot, { [listing.name]: pager.entries });
  snapshot.warnings.push(...warningsAbout(pager));
}

/** mcp2postman 1.0 recorded the URL and the command whole, secrets included. */
function withoutSecrets({ url, transport, headers, stdio, config }: JsonObject): Source {
  const source: Source = {};
  if (typeof url === "string") source.url = splitUrl(url).shownUrl;
  if (transport === "sse") source.transport = transport;
  if (listOf(isText)(headers)) source.headers = headers as string[];
  const command = asString(Array.isArray(stdio) ? stdio[0] : stdio);
  if (command !== undefined) source.stdio = programIn(command);
  const { file, server } = asObject(config);
  if (typeof file === "string" && typeof server === "string") source.config = { file, server };
  return source;
}

/** The first word of a command that is not the setting of a variable. */
function programIn(command: string): string {
  const words = command.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.find((word) => !/^["']?\w+=/.test(word)) ?? "";
}

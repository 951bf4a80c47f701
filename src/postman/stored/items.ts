import {
  asArray,
  asObject,
  asString,
  getOwn,
  type Json,
  type JsonObject,
} from "../../common/json.ts";
import { contentMark, headerText, placeMark } from "../fingerprint.ts";
import { VARIABLE } from "../names.ts";
import type { OwnItem, OwnItems } from "./own_work.ts";

const MARKS = / \/\/ ([a-z\d]{1,4})\.([a-z\d]{1,7})$/m;
/** Those that are generated, and the one that an export adds. */
const USUAL_SETTINGS = { followRedirects: false, disableCookies: true, disableBodyPruning: true };
const NUMBERED_FOLDER = /^\n\d\d /;

/** Whose a request is. `path` has a line for each folder around it. */
export type Judge = (request: JsonObject, path: string) => "own" | "generated" | "edited";

/** Sorts the items of a stored collection into the user's and the generated. */
export class ItemSorter {
  /** The names of the generated requests that were edited. */
  readonly edited: string[] = [];
  /** The descriptions of the generated folders. */
  readonly descriptions: string[] = [];

  constructor(private readonly judge: Judge) {}

  /** The items of a folder. One of its own folders is generated if it holds a generated request. */
  sort(folder: JsonObject, path = ""): OwnItems {
    const seen = new Set<string>();
    return asArray(folder.item).map(asObject).map((item): OwnItem => {
      const name = asString(item.name) ?? "";
      if (!Array.isArray(item.item)) {
        const verdict = this.judge(item, path);
        // No two generated requests share a name, so a second one is a copy.
        if (verdict === "own" || (verdict === "edited" && seen.has(name))) return { own: item };
        if (verdict === "edited") this.edited.push(name);
        seen.add(name);
        return { name };
      }
      const within = this.sort(item, `${path}\n${name}`);
      if (within.every((it) => "own" in it)) return { own: item };
      this.descriptions.push(textOf(item.description));
      return { name, within, members: ownMembers(item) };
    });
  }
}

/** What a user gave a generated folder, if anything. */
function ownMembers(folder: JsonObject): JsonObject | undefined {
  const { auth, variable, protocolProfileBehavior } = folder;
  const members = Object.entries({
    event: eventsOf(folder),
    auth,
    variable,
    protocolProfileBehavior,
  })
    .filter(([, value]) => Object.keys(value ?? {}).length > 0);
  return members.length > 0 ? Object.fromEntries(members) : undefined;
}

/** Judges by a request's marks. One that was copied, renamed or moved has become the user's. */
export function judgeByMarks(item: JsonObject, path: string): ReturnType<Judge> {
  const scripts = eventsOf(item).map(scriptOf);
  const [marks, place, content] = MARKS.exec(scripts.join("\n")) ?? [];
  if (!marks || place !== placeMark(path, asString(item.name) ?? "")) return "own";
  const request = asObject(item.request);
  const headers = asArray(request.header).map(asObject);
  const today = contentMark({
    method: textOf(request.method),
    headers: headers.map((it) => headerText(textOf(it.key), textOf(it.value), it.disabled === true))
      .join(","),
    body: textOf(asObject(request.body).raw),
    auth: textOf(asObject(request.auth).type),
    description: textOf(request.description ?? item.description),
    script: scripts.join("\n").replace(marks, "").trim(),
  });
  const hasMore = asArray(item.response).length > 0 ||
    Object.entries(asObject(item.protocolProfileBehavior))
      .some(([key, value]) => getOwn(USUAL_SETTINGS, key) !== value);
  return today === content && !hasMore && isAtBaseUrl(request.url) ? "generated" : "edited";
}

/**
 * Judges the requests of a version that left no marks. A generated one lies in a numbered folder
 * and has the script; its copy has a name that we do not give, and the id of another request.
 */
export function judgeUnmarked(root: JsonObject, names: Set<string>, script: RegExp): Judge {
  const idOf = ({ request }: JsonObject): string | undefined =>
    /^ {2}"id": (\d+)/m.exec(textOf(asObject(asObject(request).body).raw))?.[1];
  const requestsIn = (item: JsonObject): JsonObject[] =>
    Array.isArray(item.item) ? item.item.map(asObject).flatMap(requestsIn) : [item];
  const byId = Map.groupBy(requestsIn(root), idOf);
  return (item, path) => {
    const name = asString(item.name) ?? "";
    const hasScript = script.test(eventsOf(item).map(scriptOf).join("\n"));
    if (!hasScript || !NUMBERED_FOLDER.test(path) || / Copy(?: \d+)?$/.test(name)) return "own";
    const id = idOf(item);
    return !names.has(name) && id && byId.get(id)!.length > 1 ? "own" : "generated";
  };
}

/** The events that have a script. Postman adds empty ones to whatever was opened for editing. */
export function eventsOf({ event }: JsonObject): JsonObject[] {
  return asArray(event).map(asObject).filter((it) => scriptOf(it).trim() !== "");
}

/** The text of an event's script. */
export function scriptOf({ script }: JsonObject): string {
  return textOf([asObject(script).exec ?? []].flat().join("\n"));
}

/** Text, which an export may have wrapped in an object or given other line ends. */
export function textOf(value: Json | undefined): string {
  return (asString(value) ?? asString(asObject(value).content) ?? "").replace(/\r$/gm, "");
}

function isAtBaseUrl(url: Json | undefined): boolean {
  const { raw, host, path, query } = asObject(url);
  const hasMore = asArray(path).length + asArray(query).length > 0;
  return !hasMore && String(asString(url) ?? raw ?? host) === `{{${VARIABLE.baseUrl}}}`;
}

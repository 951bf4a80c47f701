import {
  asArray,
  asObject,
  getOwn,
  type Json,
  jsonIn,
  type JsonObject,
} from "../../common/json.ts";
import {
  authMark,
  descriptionsMark,
  END_OF_SCRIPT,
  fingerprint,
  type HeadRecord,
} from "../fingerprint.ts";
import { VARIABLE } from "../names.ts";
import { eventsOf, ItemSorter, judgeByMarks, judgeUnmarked, scriptOf, textOf } from "./items.ts";
import type { OwnWork } from "./own_work.ts";

const START_OF_SCRIPT = "// Written by mcp2postman.";
/** The variables that a run sets, and an export may therefore hold. */
const SET_BY_A_RUN: string[] = [VARIABLE.sessionId, VARIABLE.protocolVersion];
const ADDRESS_VARIABLE = /^(?:header|path|query|url)_/;

/**
 * What a user did to a stored collection; undefined when we did not write it. `names` gives those
 * of today's requests.
 */
export function ownWorkIn(document: Json, names: () => Set<string>): OwnWork | undefined {
  // Postman's API wraps a collection.
  const root = asObject(asObject(document).collection ?? document);
  const variables = asArray(root.variable).map(asObject);
  const { record, generated, ...scripts } = scriptsOf(root);
  const isOfVersion1 = generated === undefined;
  if (isOfVersion1 && !looksLikeVersion1(root, variables)) return undefined;

  const usualScript = isOfVersion1 ? /./ : /^mcp2postman\.check\(/m;
  const sorter = new ItemSorter(record ? judgeByMarks : judgeUnmarked(root, names(), usualScript));
  const items = sorter.sort(root);
  const isOurs = (key: string): boolean =>
    record
      ? Object.hasOwn(record.variables, key) || key === VARIABLE.directUrls
      : Object.values<string>(VARIABLE).includes(key) || ADDRESS_VARIABLE.test(key);
  const hadAuth = record
    ? record.auth !== authMark(undefined)
    : JSON.stringify(root.auth ?? "").includes(`{{${VARIABLE.tokenUrl}}}`);
  const auth = hadAuth || authMark(root.auth) === authMark(undefined) ? undefined : root.auth;
  const edited = sorter.edited.map((name) => `"${name}"`);
  if (record) {
    const descriptions = [textOf(asObject(root.info).description), ...sorter.descriptions];
    if (fingerprint(generated!) !== record.script) edited.push("the collection's script");
    if (hadAuth && authMark(root.auth) !== record.auth) edited.push("its authorization");
    if (descriptionsMark(descriptions) !== record.descriptions) {
      edited.push("a folder or description");
    }
    edited.push(...editedVariables(variables, record).map((key) => `the variable ${key}`));
  }
  return {
    ...scripts,
    // Its own scripts cannot be told from a user's.
    ...isOfVersion1 && { events: [] },
    items,
    variables: variables.filter(({ key }) => !isOurs(String(key))),
    auth: auth === undefined ? undefined : asObject(auth),
    edited,
    unrecorded: !record,
  };
}

/** The generated script, what stands around it, and the other scripts. */
function scriptsOf(
  root: JsonObject,
): Pick<OwnWork, "events" | "before" | "after"> & { generated?: string; record?: HeadRecord } {
  const events = eventsOf(root);
  for (const event of events) {
    const lines = scriptOf(event).split("\n");
    const start = lines.findIndex((line) => line.startsWith(START_OF_SCRIPT));
    const recorded = lines.findIndex((line) => line.startsWith(END_OF_SCRIPT));
    const end = recorded >= 0
      ? recorded
      : lines.findIndex((line) => line.startsWith("mcp2postman.prepare("));
    if (start < 0 || end < start) continue;
    const record = asObject(jsonIn(lines[end]!.slice(END_OF_SCRIPT.length)));
    const own = (part: string[]): string[] => part.join("").trim() === "" ? [] : part;
    return {
      events: events.filter((other) => other !== event),
      before: own(lines.slice(0, start)),
      after: own(lines.slice(end + 1)),
      generated: lines.slice(start, end).join("\n"),
      record: record.variables ? record as HeadRecord : undefined,
    };
  }
  return { events, before: [], after: [] };
}

function looksLikeVersion1(root: JsonObject, variables: JsonObject[]): boolean {
  return [VARIABLE.baseUrl, ...SET_BY_A_RUN].every((name) =>
    variables.some(({ key }) => key === name)
  ) &&
    asArray(root.item).some((item) => asObject(item).name === "00 Lifecycle");
}

function editedVariables(variables: JsonObject[], record: HeadRecord): string[] {
  return variables.flatMap(({ key, value }) => {
    const recorded = getOwn(record.variables, String(key));
    const isSame = recorded === undefined || recorded === fingerprint(String(value ?? ""));
    return isSame || SET_BY_A_RUN.includes(String(key)) ? [] : [String(key)];
  });
}

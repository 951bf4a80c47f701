/** How a record of ours differs between two looks at it. */
import type { JsonObject } from "../../common/json.ts";
import { isVolatile } from "../wording/records.ts";
import type { OwnRecord, View } from "./ledger.ts";
import { sighting } from "./sighting.ts";
import { folded } from "./texts.ts";

/** The names of the fields that differ, but for times and counters. Each look is held against one of its kind. */
export function changedFields(record: OwnRecord, before: View, after: View): string[] {
  const found = (["get", "list"] as const).flatMap((how) => {
    const [was, is] = [before[how], after[how]];
    if (!was?.shows || !is?.result || was.tool !== is.tool) return [];
    if (!is.shows) return is.sure ? "its presence" : [];
    const changes = differences(was.fields, is.fields);
    const [line, now] = [was, is].map(({ ours }) => folded(ours?.text).replace(/\d+/g, "0"));
    return changes.length > 0 || how === "get" || Object.keys(was.fields).length > 0 || line === now
      ? changes
      : "its line";
  });
  // With no listing, only the create's answer shows the record before anybody read it.
  const created = before.list?.shows ? undefined : answerOf(record);
  return found.length === 0 && created && after.get?.shows && !record.used
    ? differences(created, after.get.fields).filter((name) => /^(?:status|state)$/.test(name))
    : found;
}

function answerOf({ creation, marks }: OwnRecord): JsonObject | undefined {
  const { fields } = sighting({ ...creation!, args: undefined }, marks, {}, true);
  // In { status: "created", id, title }, the status is that of the call.
  return /^(?:ok|success|created|added|saved|stored)/.test(folded(fields.status))
    ? undefined
    : fields;
}

function differences(before: JsonObject, after: JsonObject): string[] {
  return Object.keys(before).flatMap((name) => {
    if (!Object.hasOwn(after, name) || isVolatile(name)) return [];
    const [was, is] = [before[name], after[name]].map((value) =>
      Array.isArray(value) ? value.map(folded).sort().join() : folded(value)
    ) as [string, string];
    // A time or a counter under another name differs only in its digits.
    const isSame = was.replace(/\d+/g, "0") === is.replace(/\d+/g, "0");
    return isSame ? [] : name;
  });
}

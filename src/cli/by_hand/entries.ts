import { asString, type JsonObject } from "../../common/json.ts";
import { oneLine } from "../../common/text.ts";
import type { ListingName } from "../../protocol/listings.ts";
import { promptArguments } from "../../protocol/snapshot.ts";
import { type Attribute, attributesOf } from "../../schema/read/attributes.ts";

/** What follows a list in which {@link labelOf} has marked an argument. */
export const LEGEND = "(* = required)";

/** The arguments that a prompt declares, which are all strings. */
export function promptAttributes(prompt: JsonObject): Attribute[] {
  return promptArguments(prompt).map(({ name, required }) => ({
    name,
    required,
    types: ["string"],
  }));
}

/** How an entry of a listing is named: `add(a*, b*)`, or its URI. */
export function labelOf(listing: ListingName, entry: JsonObject): string {
  if (listing === "resources") return oneLine(asString(entry.uri) ?? "");
  if (listing === "resource_templates") return oneLine(asString(entry.uriTemplate) ?? "");
  const attributes = listing === "tools"
    ? attributesOf(entry.inputSchema)
    : promptAttributes(entry);
  const names = attributes.map(({ name, required }) => required ? `${name}*` : name);
  return oneLine(`${asString(entry.name)}(${names.join(", ")})`);
}

/** Whether any label marks a required argument. */
export function needsLegend(labels: string[]): boolean {
  return labels.some((label) => /\*[,)]/.test(label));
}

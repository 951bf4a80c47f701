/** How the values that are known only as the suite runs get into a case. */
import type { Json, JsonObject } from "../common/json.ts";
import type { Delivery, Path, Source } from "../engine/model/delivery.ts";
import { valueAt } from "../engine/model/path.ts";
import { expandTemplate } from "../protocol/uri_template.ts";
import { type LateValue, lateValuesIn } from "../values/given_call.ts";
import { mapTexts, piecesOf, sourceOf, type Sources } from "../values/placeholders.ts";

/** The bindings of the late values that some arguments still hold. A case may have varied one. */
export function bindingsFor(args: JsonObject, late: LateValue[]): Delivery {
  const bind = late.filter(({ into, text }) => valueAt(args, into) === text)
    .map(({ into, from }) => ({ into: ["arguments", ...into], from }));
  return bind.length > 0 ? { bind } : {};
}

/** Planned arguments with the user's own text back in place of each stand-in that is still there. */
export function withPlaceholders(args: JsonObject, late: LateValue[]): JsonObject {
  return late.reduce(
    (result, { into, text, standIn }) =>
      standIn !== text && valueAt(result, into) === standIn
        ? replaced(result, into, text) as JsonObject
        : result,
    args,
  );
}

/** Cases share their parts, so each level on the way is copied. */
function replaced(value: Json, [step, ...rest]: Path, text: string): Json {
  if (step === undefined) return text;
  const inner = replaced(valueAt(value, [step])!, rest, text);
  return Array.isArray(value)
    ? value.with(Number(step), inner)
    : { ...value as JsonObject, [step]: inner };
}

/** The bindings of a prompt's arguments, which are all text. */
export function promptBindings(args: JsonObject, given: JsonObject, sources: Sources): Delivery {
  const late = lateValuesIn(given, sources);
  return bindingsFor(
    args,
    late.map((it) => ({ ...it, from: sourceOf(it.text, sources, ["string"])! })),
  );
}

/** The URI of a template, with its placeholders, and the binding that fills and encodes them. */
export function templateAddress(
  template: string,
  samples: JsonObject,
  given: JsonObject,
  sources: Sources,
): { uri: string; delivery: Delivery } {
  const late: Source[] = [];
  // Each goes through the expansion as a marker, whose slash shows how that place is encoded.
  const marked = mapTexts(
    given,
    (text) =>
      piecesOf(text, sources).map((it) =>
        typeof it === "string" ? it : `m2plate${late.push(it) - 1}/`
      ).join(""),
  );
  const expanded = expandTemplate(template, { ...samples, ...marked });
  if (late.length === 0) return { uri: expanded, delivery: {} };
  const parts = expanded.split(/(m2plate\d+(?:\/|%2F))/);
  const sourceAt = (marker: string): Source => late[parseInt(marker.slice("m2plate".length))]!;
  const pieces = parts.map((part, index): string | Source =>
    index % 2 === 0
      ? part
      : { kind: "converted", to: part.endsWith("/") ? "uri" : "uri-part", from: sourceAt(part) }
  );
  const nameOf = (source: Source): string | undefined =>
    [...sources].find(([, it]) => it === source)?.[0];
  const uri = parts.map((part, index) => index % 2 === 0 ? part : `{{${nameOf(sourceAt(part))}}}`)
    .join("");
  return { uri, delivery: { bind: [{ into: ["uri"], from: { kind: "text", pieces } }] } };
}

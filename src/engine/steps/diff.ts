/** The differences from a pattern, in words. */
import { exactText } from "../../common/exact_json.ts";
import type { Json } from "../../common/json.ts";
import { REDACTED, type Secrets } from "../../common/secrets.ts";
import { clip } from "../../common/text.ts";
import type { Path } from "../model/delivery.ts";
import type { Details } from "../model/finding.ts";
import type { Difference } from "../model/step.ts";
import { holdsCredential } from "../wording/credentials.ts";
import { isMap, lengthOf } from "./pattern.ts";

const MOST_SHOWN = 4;
const WIDTH = 440;
/** How much of two long texts is shown before their first difference. */
const LEAD = 30;

/** A place in a value, as `save` takes it. */
export function pathText(path: Path): string {
  const step = (it: string | number): string =>
    /^[\p{L}_][\p{L}\d_-]*$/u.test(String(it)) ? `.${it}` : `[${JSON.stringify(it)}]`;
  return `$${path.map(step).join("")}`;
}

/** A value as JSON, without known secrets and without what its keys call a credential. */
export function shown(value: Json | undefined, secrets: Secrets, key = ""): string {
  const hide = (it: Json, name: string): Json => {
    if (Array.isArray(it)) return it.map((item) => hide(item, name));
    if (typeof it !== "string") {
      if (!isMap(it)) return it;
      const members = Object.entries(it);
      return Object.fromEntries(members.map(([k, v]) => [k, hide(v!, k[0] === "$" ? name : k)]));
    }
    if (holdsCredential(name, it)) return REDACTED;
    return secrets.redact(it).replace(
      /([\w-]{1,64})(["']? ?[=:] ?["']?(?:Bearer |Basic )?)([^\s"',;&]{6,})/g,
      (whole, label, joint, rest) =>
        holdsCredential(label, rest) ? label + joint + REDACTED : whole,
    );
  };
  return value === undefined ? "nothing" : secrets.redact(exactText(hide(value, key)));
}

/** What was expected and what came, at each place. `at` stays the same when a list's order does not. */
export function diffOf(differences: Difference[], secrets: Secrets): Details & { places: string } {
  const first = differences.slice(0, MOST_SHOWN);
  const rows = first.map(({ at, expected, actual }) => {
    const key = at.filter((step) => typeof step === "string").pop();
    const texts = [expected, actual].map((it) => shown(it, secrets, key));
    const size = isMap(expected) && "$length" in expected || Array.isArray(expected)
      ? lengthOf(actual)
      : undefined;
    const [one, other] = fromFirstDifference(texts[0]!, texts[1]!, WIDTH / first.length);
    const label = first.length > 1 ? `${pathText(at)}: ` : "";
    return [label + one, label + (size === undefined ? "" : `length ${size}: `) + other];
  });
  const more = differences.length - first.length;
  const kinds = differences.map(({ at }) => pathText(at).replace(/\[\d+\]/g, "[*]"));
  return {
    places: [...new Set(first.map(({ at }) => pathText(at)))].join(", ") +
      (more > 0 ? ` and ${more} more` : ""),
    at: [...new Set(kinds)].sort().join(", "),
    expected: rows.map(([one]) => one).join("; "),
    actual: rows.map(([, other]) => other).join("; "),
  };
}

function fromFirstDifference(one: string, other: string, width: number): string[] {
  let same = 0;
  while (same < one.length && one[same] === other[same]) same++;
  const start = Math.max(one.length, other.length) > width && same > LEAD ? same - LEAD : 0;
  return [one, other].map((it) => clip((start ? "…" : "") + it.slice(start), Math.floor(width)));
}

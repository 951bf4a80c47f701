/** What each single value in a call's arguments is for, as far as its own name and schema tell. */
import { isLargeInteger } from "../../common/exact_json.ts";
import { asString, isObject, type Json, type JsonObject } from "../../common/json.ts";
import { SAMPLE_FILE } from "../../common/sample_file.ts";
import { wordsOf } from "../../common/text.ts";
import type { Key } from "../../engine/model/recipe.ts";
import { FORMATS } from "../../engine/wording/formats.ts";
import { IDS, termsOf } from "../../engine/wording/keys.ts";
import { numberHint } from "../../engine/wording/number_hints.ts";
import { PLAIN_TEXT, textHint } from "../../engine/wording/text_hints.ts";
import { LONGEST_READ } from "../../engine/wording/words.ts";
import { CONTAINERS, RELATIONS, SETTINGS, SOURCES, TARGETS } from "../../engine/wording/writing.ts";
import {
  alternativesOf,
  itemSchema,
  propertySchema,
  typesOf,
} from "../../schema/read/alternatives.ts";
import { ANYTHING, type Schema, typeOf } from "../../schema/read/schema.ts";
import { keyNamed } from "../links/key_arguments.ts";
import type { Profile } from "../links/profile.ts";

/** One single value in some arguments. */
export interface Leaf {
  path: string[];
  /** The path with "0" for every index, as text. All calls of a tool share it. */
  place: string;
  /** The last step that is no index. */
  name: string;
  value: Json;
  flat: Schema;
  description: string;
  /** The value is of a type that the schema allows. */
  isTyped: boolean;
}

/** A value that may point at a record. */
export interface Pointer extends Key {
  words: string[];
  bare: boolean;
  /** The end of a move or a link that it is. */
  end?: "source" | "target";
}

/**
 * "prose" is free text, and an "address" a URL or an email address. A "position" or a "revision"
 * means something only within a record.
 */
export type Meaning = "data" | "prose" | "address" | "position" | "revision" | Pointer;

const MADE_UP = new Set([PLAIN_TEXT, "1", SAMPLE_FILE, ...FORMATS.uuid.samples]);
const LAID_OUT = /^\d{4}-\d\d|^\d\d:\d\d|^[{[]|^(?:SELECT|RETURN) /;
const WRAPPER = /^(?:param|arg|input|request|body|data|payload|update|item|record)/;

/** Every single value in some arguments, with its schema. */
export function leavesOf(args: JsonObject, root: Schema): Leaf[] {
  const leaves: Leaf[] = [];
  const visit = (value: Json, schema: Schema, path: string[], steps: string[], said = ""): void => {
    const type = isLargeInteger(value) ? "integer" : typeOf(value);
    const flats = alternativesOf(schema);
    const fitting = flats.filter((it) =>
      typesOf(it)?.some((one) => one === type || one === "number" && type === "integer") ?? true
    );
    const names = isObject(value) ? Object.keys(value) : [];
    const flat = fitting.find((it) => names.every((name) => it.properties?.has(name))) ??
      fitting[0] ?? flats[0] ?? ANYTHING;
    const description = schema.description ?? flat.description ?? said;
    const isTyped = fitting.length > 0 || path.length === 0;
    if (isTyped && Array.isArray(value)) {
      value.forEach((item, at) =>
        visit(item, itemSchema(flat, at), [...path, `${at}`], [...steps, "0"], description)
      );
    } else if (isTyped && type === "object") {
      for (const [name, member] of Object.entries(value as JsonObject)) {
        if (member === undefined) continue;
        visit(member, propertySchema(flat, name), [...path, name], [...steps, name]);
      }
    } else {
      const name = steps.findLast((step) => step !== "0") ?? "";
      leaves.push({ path, place: JSON.stringify(steps), name, value, flat, description, isTyped });
    }
  };
  visit(args, root, [], []);
  return leaves;
}

/** What a leaf is for. When in doubt, text is taken to name something. */
export function meaningOf({ path, name, value, flat, description }: Leaf, tool: Profile): Meaning {
  const isText = typeof value === "string";
  if (!isText && typeof value !== "number" && !isLargeInteger(value)) return "data";
  const terms = termsOf(name);
  const last = terms.at(-1) ?? "";
  if (/^(?:revision|version|etag|rev)$/.test(last) && (terms.length > 1 || last !== "version")) {
    if (!flat.enum && /^(?:expected|base|current|revision|etag|rev)$/.test(terms[0]!)) {
      return "revision";
    }
  }
  // In { project: { id } }, the id is the project's.
  const outer = termsOf(path.filter((step) => !/^\d+$/.test(step)).at(-2) ?? "");
  const owner = outer.length === 0 || WRAPPER.test(outer[0]!) ? tool.noun : outer;
  const found = keyNamed(name, description, owner, tool.effect, tool.natural);
  const end = terms.some((it) => SOURCES.has(it))
    ? "source"
    : terms.some((it) => TARGETS.has(it) || RELATIONS.has(it))
    ? "target"
    : undefined;
  const type = !isText ? "integer" : flat.format?.includes("uuid") ? "uuid" : undefined;
  const words = (found?.words ?? terms).filter((it) =>
    ![SOURCES, TARGETS, RELATIONS].some((set) => set.has(it))
  );
  const pointer: Pointer = {
    key: found?.key || (type === "uuid" || /^\w{0,2}(?<!pa|vo|gr|l|b)id$/.test(last) ? "id" : ""),
    noun: words.at(-1) ?? "",
    words,
    bare: found?.bare ?? false,
    type,
    end,
  };
  const isOwnNoun = last === tool.noun.at(-1);
  const isKey = pointer.key !== "" || CONTAINERS.has(last);
  if (flat.enum) return isKey || isOwnNoun && tool.effect === "delete" ? pointer : "data";
  if (!isText) {
    if (IDS.has(pointer.key) || /^(?:pid|pk)$/.test(last)) {
      return { ...pointer, key: pointer.key || "id" };
    }
    const { kind } = numberHint(name);
    if (kind === "unknown" && (isOwnNoun || CONTAINERS.has(last))) return pointer;
    if (kind === "unknown" && countsRecords(name, flat, tool)) return { ...pointer, key: "id" };
    return /^(?:index|idx|line|row|position)$/.test(last) ? "position" : "data";
  }
  const hint = textHint(name);
  // A country code or a phone number is no key.
  if (/^(?:code|number)$/.test(pointer.key) && !MADE_UP.has(hint.samples[0]!)) return "data";
  if (isKey && flat.format !== "uri" || isOwnNoun && !SETTINGS.has(last) && !flat.format && found) {
    return pointer;
  }
  if (hint.kind === "host" || /^https?:|@/.test(value)) return "address";
  if (flat.format || LAID_OUT.test(value) || SETTINGS.has(last)) return "data";
  if (hint.kind === "prose") return "prose";
  return hint.kind === "unknown" || MADE_UP.has(hint.samples[0]!) ? pointer : "data";
}

/** Whether an integer picks a record: other tools act on tickets, or this one adds "to a ticket". */
function countsRecords(name: string, flat: Schema, { nouns, tool }: Profile): boolean {
  const last = wordsOf(name).at(-1) ?? "";
  const description = wordsOf((asString(tool.description) ?? "").slice(0, LONGEST_READ)).join(" ");
  const objects = [...description.matchAll(/\b(?:to|on|for|from|in) an? (\w+)/g)];
  return typesOf(flat)?.includes("integer") === true &&
    (nouns?.has(last) === true || last === "parent" || objects.some(([, it]) => it === last));
}

/** Finds the arguments that point at a record, in nested objects and lists too. */
import type { Json } from "../../common/json.ts";
import type { Key } from "../../engine/model/recipe.ts";
import { FOLDERS, QUERIES, type ToolEffect } from "../../engine/wording/effects.ts";
import { IDS, NAMES, termsOf } from "../../engine/wording/keys.ts";
import { numberHint } from "../../engine/wording/number_hints.ts";
import { pagingRole } from "../../engine/wording/paging.ts";
import { isAboutCredentials } from "../../engine/wording/secret_names.ts";
import { textHint } from "../../engine/wording/text_hints.ts";
import { alternativesOf, itemSchema, namesIn } from "../../schema/read/alternatives.ts";
import { propertySchema, typesOf } from "../../schema/read/alternatives.ts";
import { readSchema } from "../../schema/read/document.ts";
import type { Schema } from "../../schema/read/schema.ts";

const DEEPEST = 3;
const MOST_KEYS = 16;
const MOST_ATTRIBUTES = 100;

/** An argument that may take the key of a record. */
export interface KeyArgument extends Key {
  /** Its place within the arguments, with "0" for the first item of a list. */
  into: string[];
  /** Every valid call holds it. */
  required: boolean;
  /** Its name has no noun, so that it is taken to be of the tool's own. */
  bare: boolean;
  /** The whole of its noun, the head last: ["merge", "request"]. */
  words: string[];
  description: string;
}

/** The arguments of an input schema that may be keys. `noun` is that of their tool. */
export function keyArguments(
  inputSchema: Json | undefined,
  noun: string[],
  effect: ToolEffect,
  natural?: Key,
): KeyArgument[] {
  const found: KeyArgument[] = [];
  let budget = MOST_ATTRIBUTES;
  const visit = (schema: Schema, into: string[], required: boolean, owner: string[]): void => {
    const flats = alternativesOf(schema).filter((it) => typesOf(it)?.join() !== "null");
    const [flat] = flats;
    if (!flat || budget-- < 0) return;
    const name = into.findLast((step) => step !== "0") ?? "";
    const types = typesOf(flat) ?? (flat.properties ? ["object"] : ["string"]);
    if (into.length > 0 && types.some((type) => /^(?:string|integer|number)$/.test(type))) {
      const description = schema.description ?? flat.description ?? "";
      const key = flat.enum ? undefined : keyNamed(name, description, owner, effect, natural);
      const isText = types.includes("string");
      if (!key || !(isText || IDS.has(key.key) || numberHint(name).kind === "unknown")) return;
      if (isText && flat.format !== undefined && !/uuid|path/.test(flat.format)) return;
      const type = !isText ? "integer" : flat.format?.includes("uuid") ? "uuid" : undefined;
      found.push({ ...key, type, into, required });
    } else if (into.length <= DEEPEST && types.includes("array")) {
      visit(itemSchema(flat, 0), [...into, "0"], required, owner);
    } else if (into.length <= DEEPEST) {
      // In { project: { id } }, the id is the project's.
      const terms = termsOf(name);
      const inner = terms.length === 0 || /^(?:param|arg|input|request|body)/.test(terms[0]!)
        ? owner
        : terms;
      for (const member of namesIn(flat)) {
        const isRequired = required && flat.required?.includes(member) === true;
        visit(propertySchema(flat, member), [...into, member], isRequired, inner);
      }
    }
  };
  visit(readSchema(inputSchema), [], true, noun);
  return found.sort((one, other) => Number(other.required) - Number(one.required))
    .slice(0, MOST_KEYS);
}

/** What kind of key an argument of this name would be. `owner` is the noun of its tool. */
export function keyNamed(
  name: string,
  description: string,
  owner: string[],
  effect: ToolEffect,
  natural?: Key,
): Omit<KeyArgument, "into" | "required"> | undefined {
  const all = termsOf(name);
  // projectIdOrKey takes an id.
  const terms = all.includes("or") ? all.slice(0, all.indexOf("or")) : all;
  const last = terms.at(-1);
  if (last === undefined || isAboutCredentials(name) || pagingRole(name)) return undefined;
  const make = (key: string, words: string[], bare = false): ReturnType<typeof keyNamed> => ({
    noun: words.at(-1) ?? "",
    key,
    words,
    bare,
    description,
  });

  if (all.join("") === natural?.key) return make(natural.key, [natural.noun]);
  if (/^(?:file|dir)?(?:path|name)$|^file$/.test(last) || FOLDERS.has(last)) {
    const kind = pathKind(terms, description, owner, effect);
    if (kind) return make("path", [kind], terms.length === 1);
  }
  if (IDS.has(last) || NAMES.has(last)) {
    return terms.length > 1 ? make(last, terms.slice(0, -1)) : make(last, owner, true);
  }
  const glued = /^(.{3,}?)(id|name)$/.exec(last);
  if (glued && !/^(?:val|inval|gr|hybr|andro|pa)$/.test(glued[1]!)) {
    return make(glued[2]!, [glued[1]!]);
  }
  const { kind } = textHint(name, description);
  const isOwn = owner.includes(last);
  if (kind === "host" || QUERIES.has(last) || (kind === "prose" && !isOwn)) return undefined;
  return make(
    /\bID\b|\bid\b/.test(description.slice(0, 60)) && !/\bor\b/.test(description) ? "id" : "",
    terms,
  );
}

/** Whether an argument takes the path of a file or of a directory. */
function pathKind(
  terms: string[],
  description: string,
  owner: string[],
  effect: ToolEffect,
): "file" | "directory" | undefined {
  const said = (words: string[]): ReturnType<typeof pathKind> => {
    const word = words.findLast((it) =>
      FOLDERS.has(it) || /^(?:file(?:path|name)?|dirpath)$/.test(it)
    );
    return word === undefined ? undefined : word.startsWith("file") ? "file" : "directory";
  };
  const named = said(terms);
  if (named) return named;
  if (terms.length > 1 || terms[0] !== "path") return undefined;
  if (effect === "list") return "directory";
  return said(owner) ?? said(termsOf(description).slice(0, 8).reverse()) ??
    (owner.length === 0 ? "file" : undefined);
}

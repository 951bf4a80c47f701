/** Finds the keys that only the tools themselves show to be keys: the isbn in get_book(isbn). */
import { asObject } from "../../common/json.ts";
import type { Key } from "../../engine/model/recipe.ts";
import { plainName, termsOf } from "../../engine/wording/keys.ts";
import { CONTAINERS, SETTINGS } from "../../engine/wording/writing.ts";
import type { Named } from "../../protocol/snapshot.ts";
import { attributeSchema } from "./attributes.ts";
import { keyArguments, keyNamed } from "./key_arguments.ts";

/** What a tool's name says. */
export interface NamedTool {
  tool: Named;
  effect?: string;
  noun: string[];
  isPlural: boolean;
}

/** By noun, the one text that gets or deletes a record of a kind which is also listed or created. */
export function naturalKeys(tools: NamedTool[]): Map<string, Key> {
  const heads = (some: NamedTool[]): Set<string | undefined> =>
    new Set(some.map(({ noun }) => noun.at(-1)));
  const nouns = heads(tools);
  const kept = heads(tools.filter((it) => it.effect === "list" || it.effect === "create"));
  const found = new Map<string, Key>();
  for (const { tool, effect, noun: words, isPlural } of tools) {
    const noun = words.at(-1);
    const { required } = asObject(tool.inputSchema);
    if (!noun || isPlural || !kept.has(noun) || effect !== "get" && effect !== "delete") continue;
    const [name] = Array.isArray(required) && required.length === 1 ? required : [];
    if (typeof name !== "string") continue;
    const { type, enum: members, format = "email" } = attributeSchema(tool, name).flat;
    const last = termsOf(name).at(-1) ?? "";
    const isText = type?.join() === "string" && !members && format === "email";
    const isNameless = keyNamed(name, "", words, effect)?.key === "";
    const isOther = [nouns, CONTAINERS, SETTINGS].some((it) => it.has(last)) ||
      words.includes(last);
    if (!isText || !isNameless || isOther) continue;
    // Beside an optional key of the record, it names a parent.
    if (keyArguments(tool.inputSchema, words, effect).some((it) => it.noun === noun)) continue;
    found.set(noun, { noun, key: plainName(name) });
  }
  return found;
}

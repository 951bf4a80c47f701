import { getOwn, type Json, type JsonObject, setOwn } from "../common/json.ts";
import { asksForChange, choosesAction } from "../engine/wording/actions.ts";
import { isPlaceToSave } from "../engine/wording/files.ts";
import { harmIn } from "../engine/wording/harm.ts";
import { sampleText } from "../engine/wording/text_hints.ts";
import type { PromptArgument } from "../protocol/snapshot.ts";

/**
 * The values for the arguments of a prompt or the variables of a template: the user's, else a
 * harmless completion, else a sample. An optional one that is a place to save to gets none.
 */
export function textValues(
  names: PromptArgument[],
  completions: JsonObject = {},
  given: JsonObject = {},
): JsonObject {
  const values: JsonObject = {};
  for (const argument of names) {
    const { name, description, required } = argument;
    const own = getOwn(given, name);
    if (own === undefined && !required && (isPlaceToSave(argument) || asksForChange(name))) {
      continue;
    }
    const completed = getOwn(completions, name);
    const offered = completed !== undefined && isHarmless(completed, argument)
      ? completed
      : undefined;
    setOwn(values, name, own ?? offered ?? sampleText(name, description));
  }
  return values;
}

/** A completion names something that exists, so "delete-account" is mostly the name of a page. */
function isHarmless(completion: Json, argument: PromptArgument): boolean {
  const harm = harmIn(completion, argument);
  return !harm || harm === "action" && !choosesAction(argument.name);
}

import { exactText, parseExactJson } from "../../common/exact_json.ts";
import type { Task } from "../conversation/task.ts";
import type { ConvertedSource, VariableSource } from "../model/delivery.ts";
import { fail } from "../model/finding.ts";
import { resolve } from "../run/bind.ts";
import type { Resolution, Resolver } from "../run/run_state.ts";

/** The value of a variable. Without one, the server would be blamed for a value that nobody gave. */
// deno-lint-ignore require-yield
export const variable: Resolver<VariableSource> = function* (
  { name },
  _context,
  run,
): Task<Resolution> {
  const value = run.settings.variable?.(name);
  if (value !== undefined) return { value };
  const message = `{{${name}}} is not set; give it a value in the environment, or with --env-var`;
  return { finding: fail("collection.script", message) };
};

/** A value in the form that its place needs. */
export const converted: Resolver<ConvertedSource> = function* (
  { to, from },
  context,
  run,
): Task<Resolution> {
  const found = yield* resolve(from, context, run);
  if (!found || "finding" in found) return found;
  const text = typeof found.value === "string" ? found.value : exactText(found.value);
  try {
    const convert = { json: parseExactJson, uri: encodeURI, "uri-part": encodeURIComponent }[to];
    return { ...found, value: convert(text) };
  } catch {
    const message = `the value for ${context.into.join(".")} cannot be sent as ${to}`;
    return { finding: fail("collection.script", message) };
  }
};

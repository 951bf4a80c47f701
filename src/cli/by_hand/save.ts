/** `--save-to`: a call by hand becomes a step of a scenario. */
import { RpcError } from "../../client/replies.ts";
import { asObject, isObject, type Json, type JsonObject } from "../../common/json.ts";
import type { Path } from "../../engine/model/delivery.ts";
import { putAt, valueAt } from "../../engine/model/path.ts";
import { givesCredential } from "../../engine/wording/credentials.ts";
import { answersOf } from "../../project/settings/answers.ts";
import { stepOf, withStep } from "../../scenarios/append.ts";
import { rewriteScenarioFile } from "../../scenarios/files.ts";
import { BRACES } from "../../scenarios/names.ts";
import { readTextIfPresent } from "../../system/files.ts";
import { labelAt, mapTexts } from "../../values/placeholders.ts";
import type { Invocation } from "../invocation.ts";

/** Appends a call and its reply. `written` are its arguments before their variables were resolved. */
export type Save = (
  params: JsonObject,
  written: JsonObject | undefined,
  answer: Promise<JsonObject>,
) => Promise<void>;

/** Checks that the file can take a step, so that no call is made in vain. */
export function saverFor(invocation: Invocation, path: string): Save {
  const { secrets, terminal } = invocation;
  const read = (): string => readTextIfPresent(path, "scenario file") ?? "";
  withStep(read(), path, { call: "any" });
  return async ({ name, arguments: sent }, written, answer) => {
    const reply = await answer.then(
      (result) => ({ result }),
      (error) => error instanceof RpcError ? { error: error.error } : Promise.reject(error),
    );
    const args = argumentsToSave(asObject(sent), written, invocation);
    const { answer: wish } = answersOf(invocation.settings);
    const step = stepOf(String(name), args, reply, secrets);
    if (wish) step.answer = isObject(wish) ? argumentsToSave(wish, {}, invocation) : wish;
    rewriteScenarioFile(path, withStep(read(), path, step));
    terminal.note(`Added a step to ${path}. "test --scenarios" runs it.`);
  };
}

/** The arguments that were sent, with a variable where there was one, and in place of each secret. */
function argumentsToSave(
  sent: JsonObject,
  written: JsonObject = {},
  { secrets, terminal }: Invocation,
): JsonObject {
  const hasVariable = (typed: Json | undefined, place: Path): boolean =>
    typeof typed === "string" && typed.includes("{{") && typed !== valueAt(sent, place);
  const args = mapTexts(sent, (text, place) => {
    const key = labelAt(sent, place);
    if (!givesCredential(key, text) && secrets.redactData(text) === text) {
      return text.replaceAll("{{", BRACES);
    }
    // The answer may repeat it.
    secrets.add(text, "secret");
    const variable = `{{${key.replace(/\W/g, "_")}}}`;
    if (!hasVariable(valueAt(written, place), place)) {
      terminal.warn(`A secret is saved as ${variable}. Set that with --env-var or -e.`);
    }
    return variable;
  });
  mapTexts(written, (typed, place) => {
    if (hasVariable(typed, place)) putAt(args, place, typed);
    return typed;
  });
  return args;
}

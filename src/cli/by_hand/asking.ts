import type { RequestOptions } from "../../client/client.ts";
import { asString, isObject, type JsonObject } from "../../common/json.ts";
import { oneLine, show } from "../../common/text.ts";
import { isFor } from "../../engine/answering/answers.ts";
import { answersOf } from "../../project/settings/answers.ts";
import { writeAll } from "../../system/files.ts";
import type { Invocation } from "../invocation.ts";
import { askOnTerminal, canAsk } from "../output/input_prompt.ts";

/** Who answers a form in a call by hand: `--answer`, else the terminal. Nothing is made up unasked. */
export async function formAnswerer(
  { settings, terminal, secrets }: Invocation,
  server: string,
): Promise<RequestOptions["askUser"]> {
  const { answer } = answersOf(settings);
  const answerForm = canAsk() && (await import("./form.ts")).answerForm;
  return (form): JsonObject | undefined => {
    const isVisit = form.mode === "url";
    const said = answer === "decline" || answer === "cancel" ||
      (!isVisit && answer !== undefined && (!isObject(answer) || isFor(form, answer)));
    if (said) return undefined;
    if (answerForm) {
      return answerForm(form, server, {
        say: (line) => writeAll(Deno.stderr, `${secrets.redact(line)}\n`),
        ask: (question) => askOnTerminal({ ...question, text: secrets.redact(question.text) })!,
      });
    }
    const remedy = isVisit ? `It leads to ${show(form.url)}` : "Answer it with --answer.";
    terminal.warn(
      `Declined the server's request: ${oneLine(asString(form.message) ?? "")} ${remedy}`,
    );
    return { action: "decline" };
  };
}

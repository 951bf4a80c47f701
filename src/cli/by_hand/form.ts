/** Puts a server's form to the person at the terminal. */
import { asArray, asObject, asString, type Json, type JsonObject } from "../../common/json.ts";
import { oneLine, show } from "../../common/text.ts";
import { type Field, fieldsOf } from "../../engine/answering/forms.ts";
import { asksSecret } from "../../engine/wording/forms.ts";
import { compile } from "../../schema/validate/validator.ts";
import type { Question } from "../../target/config/inputs.ts";

/** The two directions of a terminal. */
export interface Dialog {
  say(line: string): void;
  ask(question: Pick<Question, "text" | "hidden">): string;
}

/** The result for the params of `elicitation/create`. Nothing is sent that the person has not seen. */
export function answerForm(form: JsonObject, server: string, dialog: Dialog): JsonObject {
  dialog.say(`${oneLine(server)} asks: ${oneLine(asString(form.message) ?? "")}`);
  if (form.mode === "url") {
    dialog.say(
      `It wants you to visit this address, which is not opened for you: ${show(form.url)}`,
    );
    return { action: decision("Have you done so?", dialog) };
  }
  const fields = fieldsOf(form);
  if (fields.length > 0) {
    const action = decision("Fill in its form?", dialog);
    if (action !== "accept") return { action };
  }
  const content = Object.fromEntries(fields.map((field) => [field.name, valueFor(field, dialog)]));
  const action = decision(fields.length > 0 ? "Send these answers?" : "Accept?", dialog);
  return action === "accept" ? { action, content } : { action };
}

function decision(question: string, dialog: Dialog): string {
  for (;;) {
    const typed = dialog.ask({ text: `${question} [y]es, [n]o, [c]ancel`, hidden: false }).trim();
    if (/^y(?:es)?$/i.test(typed)) return "accept";
    if (/^no?$/i.test(typed)) return "decline";
    if (/^c(?:ancel)?$/i.test(typed)) return "cancel";
  }
}

function valueFor(field: Field, dialog: Dialog): Json | undefined {
  const { name, description, required, schema, members } = field;
  if (description) dialog.say(`  ${oneLine(description)}`);
  members?.forEach((member, at) => dialog.say(`    ${at + 1}. ${titleOf(field, member, at)}`));
  const remarks = [
    schema.type === "boolean" && "y or n",
    schema.type === "array" && "separated by commas",
    asString(schema.format),
    schema.default !== undefined ? `default ${show(schema.default)}` : !required && "optional",
  ].filter(Boolean);
  const text = `  ${asString(schema.title) ?? name}${
    remarks.length ? ` (${remarks.join(", ")})` : ""
  }`;
  for (;;) {
    const typed = dialog.ask({ text, hidden: asksSecret(name) });
    if (typed === "" && (!required || schema.default !== undefined)) return schema.default;
    const value = valueIn(typed, field);
    const problem = typed === "" ? "it is required" : problemWith(value, schema);
    if (problem === undefined) return value;
    dialog.say(`  That does not fit: ${oneLine(problem)}`);
  }
}

function titleOf({ schema }: Field, member: Json, at: number): string {
  const { oneOf, anyOf, enumNames } = asObject(schema.items ?? schema);
  const title = asObject(asArray(oneOf ?? anyOf)[at]).title ?? asArray(enumNames)[at];
  return title === undefined ? show(member) : `${oneLine(String(title))} (${show(member)})`;
}

function valueIn(typed: string, { type, members }: Field): Json {
  const chosen = (text: string): Json =>
    !members || members.includes(text) ? text : members[Number(text) - 1] ?? text;
  const text = typed.trim();
  if (type === "array") return text.split(",").map((it) => chosen(it.trim()));
  if (members) return chosen(text);
  if (type === "boolean" && /^(?:y|yes|true|n|no|false)$/i.test(text)) return /^[yt]/i.test(text);
  const isNumber = (type === "number" || type === "integer") && text !== "" &&
    Number.isFinite(+text);
  return isNumber ? Number(text) : typed;
}

function problemWith(value: Json, schema: JsonObject): string | undefined {
  try {
    return compile(schema)(value)[0]?.message;
  } catch {
    // The server judges what its schema cannot.
    return undefined;
  }
}

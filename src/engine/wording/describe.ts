/** A success may hold a secret, so a generated case says what kind of thing it is, and no more. */
import {
  asArray,
  asObject,
  asString,
  isObject,
  type Json,
  type JsonObject,
} from "../../common/json.ts";
import { counted, show } from "../../common/text.ts";

/** The text blocks of a tool's result, as one text. */
export function textIn({ content }: JsonObject, separator = " "): string {
  return asArray(content).flatMap((block) => asString(asObject(block).text) ?? []).join(separator);
}

/** "text of 12 characters", "a list of 3 items". */
export function kindAndSize(value: Json | undefined): string {
  if (typeof value === "string") return `text of ${counted(value.length, "character")}`;
  if (Array.isArray(value)) return `a list of ${counted(value.length, "item")}`;
  if (isObject(value)) return `an object with ${counted(Object.keys(value).length, "member")}`;
  return typeof value === "number" ? "a number" : show(value);
}

/** "success, with 1 content block, in 240 characters". */
export function describeSuccess(result: JsonObject): string {
  const { content, contents, messages, structuredContent } = result;
  const parts = [
    Array.isArray(content) && counted(content.length, "content block"),
    Array.isArray(contents) && counted(contents.length, "part"),
    Array.isArray(messages) && counted(messages.length, "message"),
    structuredContent !== undefined && "structured content",
  ].filter(Boolean);
  const holding = parts.length > 0 ? `, with ${parts.join(" and ")}` : "";
  return `success${holding}, in ${counted(show(result).length, "character")}`;
}

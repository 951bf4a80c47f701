/** The one value that a result stands for, to real data and to scenarios alike. */
import { parseExactJson } from "../../common/exact_json.ts";
import { asArray, asObject, asString, type Json, type JsonObject } from "../../common/json.ts";

/** The content blocks of a tool's result, a resource's contents or a prompt's messages. */
export function blocksOf({ content, contents, messages }: JsonObject): JsonObject[] {
  const blocks = content ?? contents ?? asArray(messages).flatMap((it) => asObject(it).content!);
  return asArray(blocks).map(asObject);
}

/** The text of each block that has any, an embedded resource's too. */
export function textsOf(result: JsonObject): string[] {
  return blocksOf(result).flatMap((it) => asString(it.text ?? asObject(it.resource).text) ?? []);
}

/**
 * `structuredContent`, else the JSON in the text with its integers exact, else the text. Several
 * blocks of JSON are a list, which is how the Python SDK sends one.
 */
export function valueOf(result: JsonObject): Json {
  if ((result.structuredContent ?? null) !== null) return result.structuredContent!;
  const texts = textsOf(result);
  const values = texts.map(jsonOf);
  if (values.length === 0 || values.includes(undefined)) return texts.join("\n");
  return values.length === 1 ? values[0] as Json : values as Json[];
}

/** The value of a text that is JSON, bare or in a code fence. */
export function jsonOf(text: string): Json | undefined {
  try {
    return parseExactJson(text.trim().replace(/^```(?:json)?\s([^]*)```$/, "$1"));
  } catch {
    // JSON that nests beyond the limit stays text too.
    return undefined;
  }
}

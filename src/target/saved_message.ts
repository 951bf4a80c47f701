import { parseExactJson } from "../common/exact_json.ts";
import { messageOf } from "../common/failure.ts";
import {
  asObject,
  asString,
  isObject,
  type Json,
  jsonIn,
  type JsonObject,
} from "../common/json.ts";
import type { Field } from "./field.ts";
import type { SavedRequest } from "./target.ts";
import type { Variables } from "./variables.ts";

const STRING_OR_VARIABLE = /"[^"\\]*(?:\\.[^"\\]*)*"?|\{\{[^{}]+\}\}/g;

/** A request's `message`, which is read only by a command that may send it. */
export function savedMessage(field: Field, variables: Variables): SavedRequest {
  return {
    paramsFor(method, subject): JsonObject | undefined {
      const text = field.text()?.trim();
      if (!text) return undefined;
      const differences = (message: JsonObject): string[] => {
        const { name, uri } = asObject(message.params);
        const named = asString(message.params) ?? asString(name ?? uri);
        const saved = [asString(message.method) ?? "", named ?? ""];
        return saved.filter((value, index) => value !== [method, subject][index]);
      };
      // A message that is plainly for something else needs none of its variables.
      const quoted = text.replace(STRING_OR_VARIABLE, (it) => it[0] === '"' ? it : '"{{}}"');
      const draft = jsonIn(quoted, parseExactJson);
      if (isObject(draft) && differences(draft).some((value) => !value.includes("{{"))) {
        return undefined;
      }
      const message = messageIn(variables.resolveJson(text, "the saved message"), field);
      return differences(message).length === 0 ? asObject(message.params) : undefined;
    },
  };
}

function messageIn(text: string, field: Field): JsonObject {
  let message: Json;
  try {
    message = parseExactJson(text);
  } catch (error) {
    // Only the place: the rest of the parser's message would quote the text, and perhaps a secret.
    const line = /\(line (\d+) column \d+\)$/.exec(messageOf(error))?.[1];
    const hint = "It takes no comments or trailing commas, and text needs straight double quotes.";
    return field.fail(`the message is not valid JSON${line ? ` in its line ${line}` : ""}`, hint);
  }
  if (isObject(message) && isObject(message.params ?? {})) return message;
  const problem = isObject(message) ? `the message's "params"` : "the message";
  return field.fail(`${problem} is not a JSON object`, 'Write {"method": …, "params": {…}}.');
}

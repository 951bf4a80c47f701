import { parseExactJson } from "../common/exact_json.ts";
import { asObject, asString, isObject, type JsonObject } from "../common/json.ts";
import type { Field } from "./field.ts";
import type { SavedRequest } from "./target.ts";
import type { Variables } from "./variables.ts";

/** A request's `message`, which is read only by a command that may send it. */
export function savedMessage(field: Field, variables: Variables): SavedRequest {
  return {
    paramsFor(method, subject): JsonObject | undefined {
      const text = field.text()?.trim();
      if (!text) return undefined;
      const differences = (message: JsonObject): string[] => {
        const { name, uri } = asObject(message.params);
        const saved = [asString(message.method) ?? "", asString(name ?? uri) ?? ""];
        return saved.filter((value, index) => value !== [method, subject][index]);
      };
      // A message that is plainly for something else needs none of its variables.
      const draft = parsed(text);
      if (draft && differences(draft).some((value) => !value.includes("{{"))) return undefined;
      const message = parsed(variables.resolveJson(text, "the saved message")) ??
        field.fail("the message is not a JSON object", 'Write {"method": …, "params": {…}}.');
      return differences(message).length === 0 ? asObject(message.params) : undefined;
    },
  };
}

function parsed(text: string): JsonObject | undefined {
  try {
    const message = parseExactJson(text);
    return isObject(message) ? message : undefined;
  } catch {
    // The parser's own message would quote the text, and so perhaps a secret.
    return undefined;
  }
}

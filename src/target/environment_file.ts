import { readText } from "../system/files.ts";
import type { JsonObject } from "../common/json.ts";
import type { Secrets } from "../common/secrets.ts";
import { type Field, jsoncField } from "./field.ts";

/** The variables of a Postman environment, in JSON or YAML. */
export async function readEnvironment(path: string, secrets: Secrets): Promise<JsonObject> {
  const text = readText(path, "environment file");
  const isJson = !/\.ya?ml$/i.test(path) && (/\.jsonc?$/i.test(path) || /^\s*[{/]/.test(text));
  const root = isJson
    ? await jsoncField(text, path)
    : (await import("./yaml.ts")).yamlField(text, path);
  // Postman's API wraps the environment that the app exports bare.
  const environment = root.isMap && root.get("environment").isMap ? root.get("environment") : root;
  const values = environment.isMap ? environment.get("values") : undefined;
  if (values?.value === undefined) {
    const hint = 'It needs "values": a list of {"key", "value"} rows, as Postman exports them.';
    return environment.fail("this is not a Postman environment", hint);
  }
  return variablesOf(values, secrets);
}

/** Variables in either spelling: a list of rows or a map. Rows marked secret become secrets. */
export function variablesOf(field: Field, secrets: Secrets): JsonObject {
  const variables = Object.fromEntries(
    field.pairs().map(([name, { value }]) => [name, value ?? ""]),
  );
  for (const row of Array.isArray(field.value) ? field.items() : []) {
    const marked = row.get("type").value === "secret" || row.get("secret").value === true;
    if (marked) secrets.add(row.get("value").text() ?? "", "secret");
  }
  return variables;
}

import { asArray, asObject, asString, getOwn, type Json, type JsonObject } from "../common/json.ts";
import { pointedAt } from "../common/pointer.ts";
import type { CheckId } from "../engine/model/catalog.ts";
import type { ResultRules } from "../engine/model/expectation.ts";
import type { Host } from "../lint/hosts.ts";

const DATE = String.raw`\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])`;
const TIME = String.raw`\d\d:\d\d:\d\d(?:\.\d+)?(?:z|[+-]\d\d(?::?\d\d)?)`;

/** What a format's values must look like. None refuses what the official client takes. */
const FORMATS: Record<string, string> = {
  date: DATE,
  time: TIME,
  "date-time": String.raw`${DATE}[t\s]${TIME}`,
  duration: String.raw`P[\dYMWDTHS]+`,
  uuid: String.raw`(?:urn:uuid:)?[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`,
  email: String.raw`[!-?A-~]+@[a-z\d-]+\.[a-z\d.-]+`,
  uri: String.raw`[a-z][a-z\d+.-]*:[!-;=?-[\]_a-z~]*`,
  url: String.raw`(?:https?|ftp)://\S+`,
  hostname: String.raw`[a-z\d][a-z\d.-]*`,
  ipv4: String.raw`\d{1,3}(?:\.\d{1,3}){3}`,
  ipv6: String.raw`[\da-f]*:[\da-f:.]+`,
};

/** The checks of a result that `--host` makes failures. */
const FAILING: Partial<Record<Host, CheckId[]>> = {
  claude: ["result.media-type"],
  "claude-code": ["result.media-type", "result.size"],
  "typescript-sdk": ["result.format", "result.error-structured", "call.no-arguments"],
};

const MOST_STEPS = 2_000;
const DEEPEST = 12;

/** What a tool's results are held to besides their schema, if there is anything. */
export function resultRules(tool: JsonObject, hosts: string[] = []): ResultRules | undefined {
  const formats = formatsIn(asObject(tool.outputSchema));
  const limit = asObject(tool._meta)["anthropic/maxResultSizeChars"];
  const failing = hosts.flatMap((host) => getOwn(FAILING, host) ?? []);
  const rules = {
    ...formats.length > 0 && { formats },
    ...typeof limit === "number" && { mostCharacters: limit },
    ...failing.length > 0 && { failing },
  };
  return Object.keys(rules).length > 0 ? rules : undefined;
}

/** The places where text must have a format, whichever branches of the schema hold. */
function formatsIn(root: JsonObject): NonNullable<ResultRules["formats"]> {
  const found: NonNullable<ResultRules["formats"]> = [];
  let steps = 0;
  const visit = (value: Json | undefined, path: string[], around: Json[]): void => {
    if (!value || around.includes(value) || around.length > DEEPEST || ++steps > MOST_STEPS) return;
    const schema = asObject(value);
    const inner = (it: Json | undefined, ...step: string[]): void =>
      visit(it, [...path, ...step], [...around, value]);
    const format = asString(schema.format) ?? "";
    const pattern = getOwn(FORMATS, format);
    if (pattern) found.push({ path, format, pattern: `^${pattern}$` });
    for (const [name, it] of Object.entries(asObject(schema.properties))) inner(it, name);
    if (!schema.prefixItems) inner(schema.items, "*");
    const branches = asArray(schema.anyOf ?? schema.oneOf).filter((it) =>
      asObject(it).type !== "null"
    );
    for (
      const it of [
        pointedAt(schema.$ref, root),
        ...asArray(schema.allOf),
        ...branches.length === 1 ? branches : [],
      ]
    ) inner(it);
  };
  visit(root, [], []);
  return found;
}

import { digest, stableId } from "../common/digest.ts";
import { Failure } from "../common/failure.ts";
import { asObject, getOwn, isObject, type Json, type JsonObject } from "../common/json.ts";
import { VARIABLE } from "./names.ts";
import type { Argument, Variable } from "./variables.ts";

/** The key under which the file remembers what was generated, so that an edit can be told. */
const GENERATED = "_mcp2postman_generated";

/** The environment file that is already there. */
export interface StoredEnvironment {
  path: string;
  document: Json;
}

/** What only the caller knows about a body variable. */
export interface ArgumentJudge {
  /** Whether the text is still a valid value for the argument. */
  fits(argument: Argument, text: string): boolean;
  /** Whether the argument's value comes from `--values`. */
  isGiven(argument: Argument): boolean;
}

type Entry = JsonObject & { key: string };

/**
 * The text of the environment file, with everything that a user put in the stored one. `urlParts`
 * are the secret parts of the URL that the collection was made from.
 */
export function environmentOf(
  name: string,
  variables: Variable[],
  stored: StoredEnvironment | undefined,
  judge: ArgumentJudge,
  urlParts: Record<string, string> = {},
): { text: string; warnings: string[]; emptySecrets: string[] } {
  const entries = stored ? entriesOf(stored) : [];
  const record = asObject(stored?.document)[GENERATED];
  const fresh = new Map(variables.map((variable) => [variable.key, variable]));
  const edits = entries.filter((entry) => isEdit(entry, fresh.get(entry.key), record));
  for (const key of [VARIABLE.baseUrl, VARIABLE.tokenUrl]) {
    const [before, now] = [entries.find((entry) => entry.key === key), fresh.get(key)];
    if (before && now) refuseOtherOrigin(stored!.path, edits, textOf(before), now.value);
  }

  const warnings: string[] = [];
  const editOf = new Map(edits.map((entry) => [entry.key, entry]));
  const values = variables.map((variable): JsonObject => {
    const { key, value, secret, argument } = variable;
    const generated = { key, value, type: secret ? "secret" : "default", enabled: true };
    const edit = editOf.get(key);
    if (!edit || textOf(edit) === value) return generated;
    if (value === "" && (getOwn(urlParts, key) ?? textOf(edit)) !== textOf(edit)) {
      warnings.push(`Your value of ${key} was kept, but the URL that you gave has another.`);
    }
    // A secret that is asked to be embedded, and a URL that has moved, are newer than the edit.
    if (!argument) {
      return (secret ? value === "" : isAsRecorded(variable, record)) ? edit : generated;
    }
    if (!judge.fits(argument, textOf(edit))) {
      warnings.push(`Your value of ${key}, ${textOf(edit)}, no longer fits and was replaced.`);
      return generated;
    }
    if (!judge.isGiven(argument) || isAsRecorded(variable, record)) return edit;
    warnings.push(
      `Your value of ${key}, ${textOf(edit)}, was replaced by a new one from --values.`,
    );
    return generated;
  });

  const document = {
    id: stableId(`environment ${name}`),
    name,
    values: [...values, ...edits.filter(({ key }) => !fresh.has(key))],
    _postman_variable_scope: "environment",
    [GENERATED]: Object.fromEntries(variables.map(({ key, value }) => [key, fingerprint(value)])),
  };
  const emptySecrets = variables.filter(({ secret }, index) => secret && !values[index]!.value)
    .map(({ key }) => key);
  return { text: `${JSON.stringify(document, null, 2)}\n`, warnings, emptySecrets };
}

function entriesOf({ path, document }: StoredEnvironment): Entry[] {
  const { values } = asObject(document);
  const isEntry = (entry: Json): entry is Entry => isObject(entry) && typeof entry.key === "string";
  if (Array.isArray(values) && values.every(isEntry)) return values;
  throw new Failure(
    "usage",
    `${path} is not a Postman environment, so it is not overwritten.`,
    "Choose another file with --environment-out.",
  );
}

/** Whether a user put an entry there. Without a record, anything that is not ours today is. */
function isEdit(entry: Entry, fresh: Variable | undefined, record: Json | undefined): boolean {
  const value = textOf(entry);
  if (isObject(record)) return !isAsRecorded({ key: entry.key, value }, record);
  if (entry.key === VARIABLE.baseUrl || entry.key === VARIABLE.tokenUrl) return false;
  return fresh ? value !== fresh.value && (value !== "" || !fresh.secret) : true;
}

function isAsRecorded({ key, value }: Variable, record: Json | undefined): boolean {
  return getOwn(asObject(record), key) === fingerprint(value);
}

/** A token for one server must never be carried over to a collection for another. */
function refuseOtherOrigin(path: string, edits: Entry[], before: string, now: string): void {
  const filled = edits.filter((entry) => textOf(entry) !== "").map(({ key }) => key);
  if (filled.length === 0 || originOf(before) === originOf(now)) return;
  const names = filled.slice(0, 5).join(", ") + (filled.length > 5 ? ", …" : "");
  throw new Failure(
    "usage",
    `${path} holds your values (${names}) for ${originOf(before)}, ` +
      `but this collection is for ${originOf(now)}. Nothing was written.`,
    "Give this server its own environment file with --environment-out.",
  );
}

/** A URL with a variable in its host is no URL, so it is compared as text up to its path. */
function originOf(url: string): string {
  const start = /^(?:[^/?#]*\/\/)?[^/?#]*/.exec(url)![0];
  return start.includes("{{") ? start : URL.parse(url)?.origin ?? start;
}

function textOf({ value }: Entry): string {
  return typeof value === "string" ? value : JSON.stringify(value ?? undefined) ?? "";
}

function fingerprint(value: string): string {
  return digest(value).slice(0, 12);
}

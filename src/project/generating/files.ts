import { Failure } from "../../common/failure.ts";
import { getOwn } from "../../common/json.ts";
import type { ArgumentJudge, StoredEnvironment } from "../../postman/environment.ts";
import { storedValue } from "../../postman/variables.ts";
import type { Snapshot } from "../../protocol/snapshot.ts";
import { givenProblems } from "../../schema/validate/given.ts";
import { compile } from "../../schema/validate/validator.ts";
import { isDevice, readTextIfPresent } from "../../system/files.ts";
import { parseJsonc } from "../../system/jsonc.ts";
import type { Values } from "../../values/values.ts";
import type { Settings } from "../settings/settings.ts";

const LONGEST_SLUG = 120;

/** Where the collection and its environment go. A collection of "-" goes to stdout. */
export function outputPaths(
  settings: Settings,
  name: string,
): { collection: string; environment: string } {
  const slug = name.replace(/[^A-Za-z0-9]+/g, "-").slice(0, LONGEST_SLUG)
    .replace(/^-|-$/g, "").toLowerCase() || "mcp-server";
  const collection = settings.output ?? `${slug}.postman_collection.json`;
  const isStream = collection === "-" || isDevice(collection);
  const stem = isStream ? slug : collection.replace(/(\.postman_collection)?\.json$/, "");
  return {
    collection,
    environment: settings["environment-out"] ?? `${stem}.postman_environment.json`,
  };
}

/** The environment file that a run would replace, if there is one. */
export async function storedEnvironment(path: string): Promise<StoredEnvironment | undefined> {
  const text = readTextIfPresent(path, "environment file");
  if (!text?.trim()) return undefined;
  try {
    return { path, document: await parseJsonc(text, path) };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const hint =
      "It may hold your values, so it is not overwritten. Mend it, or use --environment-out.";
    throw new Failure("usage", error.message, hint);
  }
}

/** Judges the body variables that a user edited against today's contract. */
export function argumentJudge(snapshot: Snapshot, values: Values | undefined): ArgumentJudge {
  const schemas = new Map(snapshot.tools.map(({ name, inputSchema }) => [name, inputSchema]));
  return {
    isGiven({ subject, name }): boolean {
      const given = (subject.kind === "tool" ? values?.tools : values?.prompts) ?? {};
      return getOwn(getOwn(given, subject.name) ?? {}, name) !== undefined;
    },
    fits({ subject, name, quoted }, text): boolean {
      // The value of another variable is not known until the collection runs.
      if (text.includes("{{")) return true;
      const value = storedValue(text, quoted);
      if (value === undefined || subject.kind !== "tool") return value !== undefined;
      return givenProblems(schemas.get(subject.name), { [name]: value }, compile).length === 0;
    },
  };
}

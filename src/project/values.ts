import type { Snapshot } from "../protocol/snapshot.ts";
import { compile } from "../schema/validate/validator.ts";
import { readText } from "../system/files.ts";
import { parseJsonc } from "../system/jsonc.ts";
import { textOf } from "../target/expansion.ts";
import type { Sources } from "../values/placeholders.ts";
import type { Values } from "../values/values.ts";
import type { Context } from "./context.ts";
import { hasVariables, variablesOf } from "./server/variables.ts";
import type { Scope } from "../values/variables.ts";

/** What the placeholders of values files can refer to, beyond the variables that the user set. */
export interface LateNames {
  /** The suite becomes a collection, whose variables may be set later. */
  isDeferred?: boolean;
  /** What the steps of a setup save. */
  saved?: Sources;
}

/** The values that the options name, merged and checked against the server. */
export async function valuesOf(
  context: Context,
  snapshot: Snapshot,
  late: LateNames = {},
): Promise<Values | undefined> {
  const { settings } = context;
  if (settings.values.length === 0) return undefined;
  const files = await Promise.all(settings.values.map(async (path) => {
    return { path, document: await parseJsonc(readText(path, "values file"), path) };
  }));
  const { parseValues } = await import("../values/values.ts");
  return parseValues(files, snapshot, compile, await scopeOf(context, late));
}

/** What the placeholders of values files and of steps can refer to. */
export async function scopeOf(
  context: Context,
  { isDeferred = false, saved }: LateNames,
): Promise<Scope> {
  const { settings, secrets, log } = context;
  const variables = await variablesOf(context);
  return {
    resolve: (name, place) => textOf(variables.resolve(`{{${name}}}`, place)),
    has: (name) => name.startsWith("$") || Object.hasOwn(variables.current.environment, name),
    inPlay: hasVariables(settings),
    isDeferred,
    saved,
    secrets,
    warn: (message) => log.warn(message),
  };
}

import { Failure } from "../../common/failure.ts";
import { Variables } from "../../target/variables.ts";
import type { Context } from "../context.ts";
import type { Settings } from "../settings/settings.ts";

/** Whether the user gave any variables. Until then, braces in an argument are ordinary text. */
export function hasVariables(settings: Settings): boolean {
  return (settings.project ?? settings.request ?? settings.environment ??
    settings["env-var"][0]) !== undefined;
}

/** The variables of `-e` and `--env-var`. */
export async function variablesOf({ settings, secrets }: Context): Promise<Variables> {
  const given = Object.fromEntries(settings["env-var"].map(nameAndValue));
  const inFile = settings.environment === undefined
    ? {}
    : await (await import("../../target/environment_file.ts"))
      .readEnvironment(settings.environment, secrets);
  const variables = new Variables(secrets);
  variables.replace({ environment: { ...inFile, ...given } });
  return variables;
}

/** A name alone takes its value from the environment, which keeps it off the command line. */
function nameAndValue(given: string): [string, string] {
  const equals = given.indexOf("=");
  if (equals > 0) return [given.slice(0, equals), given.slice(equals + 1)];
  const value = /^[A-Za-z_][\w.-]*$/.test(given) ? Deno.env.get(given) : undefined;
  if (value !== undefined) return [given, value];
  // Anything but a usual name may be a value whose name was left out. `init` writes the second kind.
  const shown =
    /^[A-Z]+(?:_[A-Z\d]+)*$|^(?:header|query|path|url|env|arg|argument|value)(?:_[a-z]+|_\d\d?)+$/
        .test(
          given,
        )
      ? ` ${given}`
      : "";
  throw new Failure(
    "usage",
    `The variable${shown} of --env-var has no "=", and is not in the environment.`,
    "Export it first, or write it as --env-var NAME=VALUE.",
  );
}

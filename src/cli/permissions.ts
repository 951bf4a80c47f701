import { Failure } from "../common/failure.ts";
import { shellQuote } from "../common/shell.ts";
import type { Target } from "../target/target.ts";
import type { Invocation } from "./invocation.ts";

/**
 * Gives up what a command will not need: starting programs for an HTTP target, the network for a
 * stdio target, and both when there is no target because the work is on snapshots.
 */
export function narrowPermissions({ command }: Invocation, target?: Target): void {
  const needed = target && (target.kind === "http" ? "net" : "run");
  for (const name of ["net", "run"] as const) {
    if (name !== needed && name !== command.keeps) Deno.permissions.revokeSync({ name });
  }
}

/** Deno's refusal as a message that names the narrowest flag that lifts it. */
export function missingPermission(error: Error): Failure {
  const [, name, asked] = /Requires (\w+) access(?: to "([^"]*)")?/.exec(error.message) ?? [];
  if (!name) return new Failure("failed", `A permission is missing: ${error.message}`);
  // A file is first written under a random name, so only its folder can be granted.
  const subject = name === "write" && asked?.endsWith(".tmp")
    ? asked.replace(/[/\\]?[^/\\]*$/, "") || "."
    : asked;
  const flag = subject && name !== "all" ? `--allow-${name}=${subject}` : `--allow-${name}`;
  return new Failure(
    "failed",
    `Deno has not granted ${name} access${subject ? ` to ${subject}` : ""}.`,
    `Run again with ${shellQuote(flag)} among the flags of "deno run".`,
  );
}

import { Failure, messageOf } from "../../common/failure.ts";
import { isObject, type JsonObject, mapStrings } from "../../common/json.ts";
import type { Secrets } from "../../common/secrets.ts";
import { shellQuote } from "../../common/shell.ts";
import { oneLine } from "../../common/text.ts";
import { EXIT, type ExitCode } from "../exit_codes.ts";
import type { Terminal } from "./terminal.ts";

/** Tells the user why a command failed. `beside` joins the error in the `--json` document. */
export function reportError(
  error: unknown,
  { terminal, secrets, json }: { terminal: Terminal; secrets: Secrets; json: boolean },
  beside: JsonObject = {},
): ExitCode {
  const told = tellError(error, { terminal, secrets });
  if (json && !terminal.hasPrinted) terminal.printJson({ error: told, ...beside });
  return told.exitCode;
}

/** Shows an error on stderr, under its server's name if it has one, and gives it as `--json` describes it. */
export function tellError(
  error: unknown,
  { terminal, secrets }: { terminal: Terminal; secrets: Secrets },
  server?: string,
): JsonObject & { exitCode: ExitCode } {
  const failure = asFailure(error);
  const { kind, message, hint } = failure;
  terminal.error(server === undefined ? message : `${server}: ${message}`, hint);
  if (failure !== error && error instanceof Error) terminal.debug(error.stack ?? "");
  // An RpcError, known by its shape so that a usage error need not load the client.
  const rpc = "error" in failure && isObject(failure.error) ? failure.error : undefined;
  return {
    kind,
    exitCode: EXIT[kind],
    message: secrets.redact(message),
    hint: hint && secrets.redact(hint),
    rpc: rpc && withoutSecrets(rpc, secrets),
  };
}

/** A server's complaint, which may quote anything it was sent, without any known secret. */
export function withoutSecrets(data: JsonObject, secrets: Secrets): JsonObject {
  return mapStrings(data, (text) => secrets.redact(text));
}

function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (error instanceof Deno.errors.NotCapable) return missingPermission(error);
  const message = `Unexpected error: ${oneLine(messageOf(error))} (--debug shows where)`;
  return new Failure("failed", message);
}

/** Deno's refusal as a message that names the narrowest flag that lifts it. */
function missingPermission(error: Error): Failure {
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

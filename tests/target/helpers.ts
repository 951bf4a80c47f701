import assert from "node:assert/strict";
import { parseCommandLine } from "../../src/cli/parse.ts";
import { targetFlags } from "../../src/cli/target_flags.ts";
import { readTarget, resolveTarget } from "../../src/cli/target_options.ts";
import { Failure } from "../../src/common/failure.ts";
import { Secrets } from "../../src/common/secrets.ts";

/** A command line as a command gets it. What it would tell the user is gathered in `told`. */
export function invocationOf(args) {
  const told = [];
  const tell = (text) => told.push(text);
  const { signal } = new AbortController();
  const terminal = { warn: tell, note: tell };
  return {
    ...parseCommandLine(["inspect", ...args]),
    secrets: new Secrets(),
    signal,
    terminal,
    told,
  };
}

/** The target of these flags, with what came to be known on the way. */
export async function resolved(...args) {
  const invocation = invocationOf(args);
  const target = await resolveTarget(invocation);
  return {
    ...target,
    told: invocation.told,
    flags: targetFlags(invocation, target),
    redact: (text) => invocation.secrets.redact(text),
  };
}

/** The target of these flags, before its scripts have run. */
export async function pending(...args) {
  const invocation = invocationOf(args);
  return { ...await readTarget(invocation), told: invocation.told };
}

/** Asserts that the flags are refused, and gives the message and hint, not redacted. */
export async function refusal(args, pattern, kind = "usage") {
  const error = await resolved(...args).then(() => undefined, (error) => error);
  assert(error instanceof Failure, `expected a Failure, got ${error?.stack}`);
  const text = `${error.message}\n${error.hint ?? ""}`;
  assert.match(text, pattern);
  assert.equal(error.kind, kind);
  return text;
}

/** Sets environment variables until the end of a `using` block. */
export function exported(variables) {
  for (const [name, value] of Object.entries(variables)) Deno.env.set(name, value);
  return {
    [Symbol.dispose]: () => Object.keys(variables).forEach((name) => Deno.env.delete(name)),
  };
}

/** Text as a Windows editor saves it. */
export function savedOnWindows(text) {
  return `\ufeff${text.replaceAll("\n", "\r\n")}`;
}

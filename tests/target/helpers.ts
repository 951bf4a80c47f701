import assert from "node:assert/strict";
import { parseCommandLine } from "../../src/cli/usage/parse.ts";
import { targetFlags } from "../../src/project/server/flags.ts";
import { readTarget, resolveTarget } from "../../src/project/server/target.ts";
import { settingsOf } from "../../src/project/settings/settings.ts";
import { Failure } from "../../src/common/failure.ts";
import { Secrets } from "../../src/common/secrets.ts";

/** A command line as a command gets it. What it would tell the user is gathered in `told`. */
export function contextOf(args) {
  const told = [];
  const tell = (text) => told.push(text);
  const { signal } = new AbortController();
  const log = { warn: tell, note: tell, ask: () => undefined };
  return {
    settings: settingsOf(parseCommandLine(["inspect", ...args]).given),
    secrets: new Secrets(),
    signal,
    log,
    told,
  };
}

/** The target of these flags, with what came to be known on the way. */
export async function resolved(...args) {
  const context = contextOf(args);
  const target = await resolveTarget(context);
  return {
    ...target,
    told: context.told,
    flags: targetFlags(context, target),
    redact: (text) => context.secrets.redact(text),
  };
}

/** The target of these flags, before its scripts have run. */
export async function pending(...args) {
  const context = contextOf(args);
  return { ...await readTarget(context), told: context.told };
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

import { Failure } from "../../common/failure.ts";
import { readText } from "../../system/files.ts";
import type { Overrides } from "../../target/build.ts";
import { type Part, textOf } from "../../target/expansion.ts";
import type { Entry } from "../../target/target.ts";
import { pairsOf, type Settings } from "../settings/settings.ts";

/** Resolves the variables in a flag's text. `place` names the text in errors. */
export type Resolve = (text: string, place: string) => Part[];

/** What the connection flags say. Headers and the environment each have their own resolver. */
export function overridesOf(settings: Settings, inHeader: Resolve, inEnv: Resolve): Overrides {
  return {
    protocolVersion: settings["protocol-version"],
    timeoutMs: timeoutOf(settings),
    headers: headersOf(settings, inHeader),
    insecure: settings.insecure,
    caCertificates: certificatesOf(settings["ca-file"]),
    oauth: {
      clientId: settings["client-id"],
      scope: settings.scope,
      callbackPort: settings["callback-port"],
    },
    env: [...settings.env, ...settings["command-env"]].map((given) => envEntry(given, inEnv)),
    inheritEnv: settings["inherit-env"],
  };
}

/** The headers of `-H`. */
export function headersOf(settings: Settings, resolve: Resolve): Entry[] {
  return settings.header.map((header) => {
    const colon = header.indexOf(":");
    if (colon < 0) {
      throw new Failure("usage", "A value of -H has no colon.", 'Write it as -H "Name: value".');
    }
    return [header.slice(0, colon), () => resolve(header.slice(colon + 1), "a value of -H")];
  });
}

/** The values of `--input`. A password may hold braces, so only a lone placeholder is resolved. */
export function inputsOf(settings: Settings, resolve: Resolve): Record<string, string> {
  return Object.fromEntries(
    Object.entries(pairsOf(settings, "input")).map(([id, value]) => [
      id,
      /^\{\{\w+\}\}$/.test(value) ? textOf(resolve(value, "a value of --input")) : value,
    ]),
  );
}

function envEntry(given: string, resolve: Resolve): Entry {
  const equals = given.indexOf("=");
  if (equals >= 0) {
    const name = given.slice(0, equals);
    return [name, () => resolve(given.slice(equals + 1), `the environment variable ${name}`)];
  }
  const isName = /^[A-Za-z_]\w*$/.test(given);
  const text = isName ? Deno.env.get(given) : undefined;
  if (text !== undefined) return [given, () => [{ text }]];
  // Anything but a usual name may be a value whose name was left out.
  const shown = /^[A-Z][A-Z\d]{0,15}(?:_[A-Z\d]+)*$/.test(given) ? ` ${given}` : "";
  throw new Failure(
    "usage",
    `The variable${shown} to pass on to the server is not set.`,
    "Export it first, or give the value too: --env NAME=VALUE.",
  );
}

function timeoutOf({ timeout, "timeout-request": milliseconds }: Settings): number | undefined {
  if (timeout !== undefined && milliseconds !== undefined) {
    const hint = "Give one: --timeout in seconds, or --timeout-request in milliseconds.";
    throw new Failure("usage", "--timeout and --timeout-request set the same limit.", hint);
  }
  return timeout === undefined ? milliseconds : timeout * 1000;
}

function certificatesOf(path: string | undefined): string | undefined {
  if (path === undefined) return undefined;
  const text = readText(path, "CA file");
  if (text.includes("-----BEGIN CERTIFICATE-----")) return text;
  const hint = 'It must be in PEM form, with a "-----BEGIN CERTIFICATE-----" line.';
  throw new Failure("usage", `The CA file ${path} holds no certificate.`, hint);
}

import { shellQuote } from "../common/shell.ts";
import { shownCommand } from "../target/command.ts";
import { placeholderName } from "../target/expansion.ts";
import type { Target } from "../target/target.ts";
import { splitUrl } from "../target/url.ts";
import type { Invocation } from "./invocation.ts";
import { type OptionName, OPTIONS, type Options } from "./options.ts";
import { pairsOf } from "./target_overrides.ts";

const REPEATED_FLAGS = [
  "ca-file",
  "protocol-version",
  "timeout",
  "timeout-request",
  "client-id",
  "scope",
  "callback-port",
  "environment",
] as const;

/**
 * Shell-quoted flags that name the same target again. Each secret is a `{{variable}}`, so a pasted
 * line that was not filled in is refused instead of sent.
 */
export function targetFlags({ options }: Invocation, target: Target): string {
  const words: string[] = [];
  if (target.config) words.push("--config", target.config.file, "--server", target.config.server);
  else if (options.request !== undefined) words.push("--request", options.request);
  else if (target.kind === "stdio") words.push("--stdio", shownCommand(target));
  // As it was typed, so that its own variables still resolve from -e.
  else words.push("--url", splitUrl(options.url ?? target.shownUrl).shownUrl);

  if (target.kind === "http") {
    const names = options.url === undefined
      ? options.header.map((header) => header.split(":")[0]!.trim())
      : Object.keys(target.headers);
    for (const name of names) words.push("-H", `${name}: {{${placeholderName("header", name)}}}`);
    if (options.insecure) words.push("--insecure");
  } else {
    if (options.request !== undefined) words.push("--allow-stdio");
    for (const given of [...options.env, ...options["command-env"]]) {
      words.push("--env", given.split("=")[0]!);
    }
    if (target.inheritEnv) words.push("--inherit-env");
  }
  // Left out, these would give way to a file's values, which may name another server.
  if ((options.request ?? options.config ?? options.environment) !== undefined) {
    for (const [flag, prefix] of [["env-var", "value"], ["input", "input"]] as const) {
      for (const name of Object.keys(pairsOf(options, flag))) {
        words.push(`--${flag}`, `${name}={{${placeholderName(prefix, name)}}}`);
      }
    }
  }
  return `${words.map(shellQuote).join(" ")} ${optionFlags(options, REPEATED_FLAGS)}`.trimEnd();
}

/** Shell-quoted flags that give these options again, where they differ from the default. */
export function optionFlags(options: Options, names: readonly OptionName[]): string {
  return names.flatMap((name) =>
    [options[name] ?? []].flat().flatMap((value) => {
      if (value === false || value === OPTIONS[name].default) return [];
      const joint = String(value).startsWith("-") ? "=" : " ";
      return value === true ? `--${name}` : `--${name}${joint}${shellQuote(String(value))}`;
    })
  ).join(" ");
}

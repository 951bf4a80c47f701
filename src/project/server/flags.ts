import { shellQuote } from "../../common/shell.ts";
import { shownCommand } from "../../target/command.ts";
import { placeholderName } from "../../target/expansion.ts";
import type { Target } from "../../target/target.ts";
import { splitUrl } from "../../target/url.ts";
import type { Context } from "../context.ts";
import { optionFlags, pairsOf } from "../settings/settings.ts";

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
export function targetFlags({ settings }: Context, target: Target): string {
  const words: string[] = [];
  if (target.config) words.push("--config", target.config.file, "--server", target.config.server);
  else if (settings.request !== undefined) words.push("--request", settings.request);
  else if (target.kind === "stdio") words.push("--stdio", shownCommand(target));
  // As it was typed, so that its own variables still resolve from -e.
  else words.push("--url", splitUrl(settings.url ?? target.shownUrl).shownUrl);

  if (target.kind === "http") {
    const names = settings.url === undefined
      ? settings.header.map((header) => header.split(":")[0]!.trim())
      : Object.keys(target.headers);
    for (const name of names) words.push("-H", `${name}: {{${placeholderName("header", name)}}}`);
    if (settings.insecure) words.push("--insecure");
  } else {
    if (settings.request !== undefined) words.push("--allow-stdio");
    for (const given of [...settings.env, ...settings["command-env"]]) {
      words.push("--env", given.split("=")[0]!);
    }
    if (target.inheritEnv) words.push("--inherit-env");
  }
  // Left out, these would give way to a file's values, which may name another server.
  if ((settings.request ?? settings.config ?? settings.environment) !== undefined) {
    for (const [flag, prefix] of [["env-var", "value"], ["input", "input"]] as const) {
      for (const name of Object.keys(pairsOf(settings, flag))) {
        words.push(`--${flag}`, `${name}={{${placeholderName(prefix, name)}}}`);
      }
    }
  }
  return `${words.map(shellQuote).join(" ")} ${optionFlags(settings, REPEATED_FLAGS)}`.trimEnd();
}

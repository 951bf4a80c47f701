import { shownCommand } from "../../target/command.ts";
import { placeholderName } from "../../target/expansion.ts";
import type { Target } from "../../target/target.ts";
import { splitUrl } from "../../target/url.ts";
import type { Context } from "../context.ts";
import type { OptionName } from "../settings/options.ts";
import { type Layer, optionFlags, type Settings } from "../settings/settings.ts";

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
export function targetFlags({ settings, project }: Context, target: Target): string {
  const layer = project
    ? {
      project: project.path,
      server: project.server ?? project.flags.server,
      ...connectionOf(project.flags, target, true),
    }
    : targetLayer(settings, target);
  return optionFlags(layer, Object.keys(layer) as OptionName[]);
}

/** The settings that name the same target again, with a `{{variable}}` for each secret. */
export function targetLayer(settings: Settings, target: Target): Layer {
  // Left out, variables would give way to a file's values, which may name another server.
  const hasFile =
    (settings.request ?? settings.config ?? settings.environment ?? settings.values[0]) !==
      undefined;
  return { ...serverOf(settings, target), ...connectionOf(settings, target, hasFile) };
}

function serverOf({ request, url }: Settings, target: Target): Layer {
  if (target.config) return { config: target.config.file, server: target.config.server };
  if (request !== undefined) return { request, "allow-stdio": target.kind === "stdio" };
  if (target.kind === "stdio") return { stdio: shownCommand(target) };
  // As it was typed, so that its own variables still resolve from -e.
  return { url: splitUrl(url ?? target.shownUrl).shownUrl };
}

function connectionOf(settings: Settings, target: Target, withVariables: boolean): Layer {
  const hidden = (flag: "env-var" | "input", prefix: string): string[] =>
    settings[flag].map((given) => {
      const name = given.split("=")[0]!;
      return name === given ? name : `${name}={{${placeholderName(prefix, name)}}}`;
    });
  const headers = target.kind === "http" && settings.url !== undefined
    ? Object.keys(target.headers)
    : settings.header.map((header) => header.split(":")[0]!.trim());
  return {
    ...target.kind === "http"
      ? {
        header: headers.map((name) => `${name}: {{${placeholderName("header", name)}}}`),
        insecure: settings.insecure,
      }
      : {
        env: [...settings.env, ...settings["command-env"]].map((given) => given.split("=")[0]!),
        "inherit-env": settings["inherit-env"],
      },
    ...withVariables && { "env-var": hidden("env-var", "value"), input: hidden("input", "input") },
    ...Object.fromEntries(REPEATED_FLAGS.map((name) => [name, settings[name]])),
  };
}

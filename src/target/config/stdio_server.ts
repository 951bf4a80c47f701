import { basename, resolve } from "node:path";
import { pathExists, readTextIfPresent } from "../../system/files.ts";
import { splitCommand } from "../command.ts";
import { type Part, type Setting, textOf } from "../expansion.ts";
import type { Field } from "../field.ts";
import type { StdioDescription } from "../target.ts";
import { parseEnvFile } from "./env_file.ts";
import type { ConfigServer } from "./server.ts";
import type { ConfigVariables } from "./variables.ts";

/** This system, by Node's name for it. */
const PLATFORM = Deno.build.os === "windows" ? "win32" : Deno.build.os;

/** A path with spaces only in its folders, such as "/opt/my server/run". */
const SPACED_FOLDERS = /^(?:[A-Za-z]:|\.{0,2})[/\\][^"=:]*[/\\][^ "=:/\\]+$/;

/** A server that we start. */
export function stdioServer(server: ConfigServer, variables: ConfigVariables): StdioDescription {
  const { field } = server;
  // Zed used to nest the arguments and the environment in the command.
  const launch = field.get("command").isMap ? field.get("command") : field;
  // A bundle may replace any of them for one system.
  const override = field.get("platform_overrides").get(PLATFORM);
  const member = (...keys: [string, ...string[]]): Field =>
    (override.get(...keys).present ? override : launch).get(...keys);
  const env = new Map([
    ...passedOn(server, variables),
    ...envFileEntries(field.get("envFile"), variables),
  ]);
  for (const [name, value] of member("env", "environment").pairs()) {
    if (value.present && !variables.isLeftOut(value)) env.set(name, () => variables.expand(value));
    else env.delete(name);
  }
  // VS Code and Continue start a workspace's servers in the workspace.
  const { own, workspace } = variables.folders;
  const inWorkspace = basename(own) === ".vscode" ||
    (server.dialect === "continue" && own !== workspace);
  const usualCwd = inWorkspace ? workspace : undefined;
  const cwd = field.get("cwd").present ? folderOf(field.get("cwd"), variables) : usualCwd;
  const place = member("command", "path");
  const words = (): Part[][] => wordsOf(place, member("args").items(), cwd, variables);
  return { kind: "stdio", words, place, env: [...env], cwd };
}

/** Variables that a server gets if they are set: Codex's `env_vars`, a Gemini extension's settings. */
function passedOn(server: ConfigServer, variables: ConfigVariables): [string, Setting][] {
  const listed = server.field.get("env_vars").items().map((it) => it.isMap ? it.get("name") : it);
  const settings = server.dialect === "gemini" ? [...server.inputs.values()] : [];
  return [...listed, ...settings.map((it) => it.get("envVar"))].flatMap((field) => {
    const name = field.text();
    const value = name && variables.named(name, field);
    return value ? [[name, () => value]] : [];
  });
}

/** Beside the file, or else in the workspace, as editors have it. "." never means `.vscode`. */
function folderOf(cwd: Field, variables: ConfigVariables): string {
  const given = textOf(variables.expand(cwd));
  const beside = resolve(variables.folders.own, given);
  const isMeant = beside !== variables.folders.own && pathExists(beside);
  return isMeant ? beside : resolve(variables.folders.workspace, given);
}

function wordsOf(
  command: Field,
  args: Field[],
  cwd: string | undefined,
  variables: ConfigVariables,
): Part[][] {
  const [first, ...rest] = [...Array.isArray(command.value) ? command.items() : [command], ...args];
  if (!first) return [];
  const line = first.text() ?? "";
  const whole = variables.expand(first);
  const start = line.includes(" ") && !isOnePath(textOf(whole), cwd)
    ? first.check(() => splitCommand(line)).map((word) => variables.expand(first, word))
    : [whole];
  return [...start, ...rest.flatMap((word) => variables.words(word))];
}

/** Whether text with a space names a program. In doubt it is split, which keeps arguments secret. */
function isOnePath(text: string, cwd: string | undefined): boolean {
  if (pathExists(text, cwd)) return true;
  // It may lack its ".exe", or we may not be allowed to look.
  return SPACED_FOLDERS.test(text) && !/ [-/\\]/.test(text) &&
    !pathExists(text.split(" ")[0]!, cwd);
}

function envFileEntries(envFile: Field, variables: ConfigVariables): [string, Setting][] {
  if (!envFile.present) return [];
  const given = textOf(variables.expand(envFile));
  const paths = new Set(
    [variables.folders.workspace, variables.folders.own].map((base) => resolve(base, given)),
  );
  for (const path of paths) {
    const text = readTextIfPresent(path, "envFile");
    if (text === undefined) continue;
    return [...parseEnvFile(text, path)].map(([name, text]) => [name, () => [{ text }]]);
  }
  return envFile.fail(`the envFile ${[...paths].join(" or ")} does not exist`, "Check the path.");
}

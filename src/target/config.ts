import { basename, resolve } from "node:path";
import { pathExists, readText, readTextIfPresent } from "../system/files.ts";
import { splitCommand } from "./command.ts";
import { chooseServer, URL_KEYS } from "./config_layouts.ts";
import { type ConfigContext, ConfigVariables } from "./config_variables.ts";
import { parseEnvFile } from "./env_file.ts";
import { type Part, type Setting, textOf } from "./expansion.ts";
import { type Field, jsoncField } from "./field.ts";
import type { Description, HttpDescription, StdioDescription } from "./target.ts";

/** What each `type` means, without case, hyphens and underscores. The HTTP transport is probed. */
const KINDS = new Map<string, Description["kind"]>([
  ["stdio", "stdio"],
  ["local", "stdio"],
  ["http", "http"],
  ["streamablehttp", "http"],
  ["sse", "http"],
  ["remote", "http"],
]);

/** A path with spaces only in its folders, such as "/opt/my server/run". */
const SPACED_FOLDERS = /^(?:[A-Za-z]:|\.{0,2})[/\\][^"=:]*[/\\][^ "=:/\\]+$/;

/** Reads one server from an editor's config file. Only that server's variables are expanded. */
export async function readConfig(
  path: string,
  wanted: string | undefined,
  context: ConfigContext,
): Promise<Description> {
  const root = await jsoncField(readText(path, "config file"), path);
  const server = chooseServer(root, path, wanted);
  const { name, field } = server;
  if (field.switchedOff) context.warn(`${path} marks the server "${name}" as disabled.`);
  if (field.get("headersHelper").present) {
    context.warn(`The "headersHelper" command of "${name}" is not run. Give its headers with -H.`);
  }
  const variables = new ConfigVariables(path, server, context);
  const describe = kindOf(field) === "http" ? httpServer : stdioServer;
  return { ...describe(field, variables), config: { file: path, server: name } };
}

function kindOf(server: Field): Description["kind"] {
  const has = { http: server.get(...URL_KEYS).present, stdio: server.get("command").present };
  const type = server.get("type", "transportType");
  if (!type.present) {
    if (has.http !== has.stdio) return has.http ? "http" : "stdio";
    const problem = has.http ? 'both a "command" and a "url"' : 'neither a "command" nor a "url"';
    server.fail(`this server has ${problem}`, 'Give it one, or choose with "type".');
  }
  const kind = KINDS.get(type.text()!.toLowerCase().replace(/[_-]/g, "")) ??
    type.fail("this transport is not supported", 'Use "stdio", "http" or "sse".');
  if (!has[kind]) {
    server.fail(`this ${kind} server has no "${kind === "http" ? "url" : "command"}"`);
  }
  return kind;
}

function httpServer(server: Field, variables: ConfigVariables): HttpDescription {
  function optional(field: Field): Setting | undefined {
    return field.present ? () => variables.expand(field) : undefined;
  }
  const description: HttpDescription = {
    kind: "http",
    url: () => variables.expand(server.get(...URL_KEYS)),
    place: server.get(...URL_KEYS),
    headers: server.get("headers").pairs().filter(([, value]) => value.present).map((
      [name, value],
    ) => [name, () => variables.expand(value), value]),
  };
  // opencode switches OAuth off with `false`.
  const oauth = server.get("oauth", "auth");
  if (!oauth.isMap) return description;
  const scope = oauth.get("scopes", "scope");
  const redirectPort = /:(\d{1,5})(?:\/|$)/.exec(oauth.get("redirectUri").text() ?? "")?.[1];
  description.oauth = {
    clientId: optional(oauth.get("clientId", "client_id", "CLIENT_ID")),
    clientSecret: optional(oauth.get("clientSecret", "client_secret", "CLIENT_SECRET")),
    scope: Array.isArray(scope.value)
      ? () => [{ text: scope.items().map((item) => textOf(variables.expand(item))).join(" ") }]
      : optional(scope),
    callbackPort: oauth.get("callbackPort", "callback_port").count(65_535) ??
      (redirectPort === undefined ? undefined : Number(redirectPort)),
  };
  return description;
}

function stdioServer(server: Field, variables: ConfigVariables): StdioDescription {
  // Zed used to nest the arguments and the environment in the command.
  const launch = server.get("command").isMap ? server.get("command") : server;
  const cwd = server.get("cwd");
  const env = new Map(envFileEntries(server.get("envFile"), variables));
  for (const [name, value] of launch.get("env", "environment").pairs()) {
    if (value.present) env.set(name, () => variables.expand(value));
    else env.delete(name);
  }
  // VS Code starts a workspace's servers in the workspace.
  const usualCwd = basename(variables.folder) === ".vscode" ? variables.workspace : undefined;
  const folder = cwd.present ? folderOf(cwd, variables) : usualCwd;
  const place = launch.get("command", "path");
  const words = (): Part[][] => wordsOf(place, launch.get("args").items(), folder, variables);
  return { kind: "stdio", words, place, env: [...env], cwd: folder };
}

/** Beside the file, or else in the workspace, as editors have it. "." never means `.vscode`. */
function folderOf(cwd: Field, variables: ConfigVariables): string {
  const given = textOf(variables.expand(cwd));
  const beside = resolve(variables.folder, given);
  const isMeant = beside !== variables.folder && pathExists(beside);
  return isMeant ? beside : resolve(variables.workspace, given);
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
  return [...start, ...rest.map((word) => variables.expand(word))];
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
    [variables.workspace, variables.folder].map((base) => resolve(base, given)),
  );
  for (const path of paths) {
    const text = readTextIfPresent(path, "envFile");
    if (text === undefined) continue;
    return [...parseEnvFile(text, path)].map(([name, text]) => [name, () => [{ text }]]);
  }
  return envFile.fail(`the envFile ${[...paths].join(" or ")} does not exist`, "Check the path.");
}

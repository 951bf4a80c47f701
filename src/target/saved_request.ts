import { parseExactJson } from "../common/exact_json.ts";
import { messageOf } from "../common/failure.ts";
import {
  asObject,
  asString,
  isObject,
  type Json,
  jsonIn,
  type JsonObject,
} from "../common/json.ts";
import type { Secrets } from "../common/secrets.ts";
import { VERSIONS } from "../protocol/versions.ts";
import { splitCommand } from "./command.ts";
import { variablesOf } from "./environment_file.ts";
import { type Part, textOf } from "./expansion.ts";
import type { Field } from "./field.ts";
import { definitionsAbove, findRequest, type SavedFile } from "./saved_files.ts";
import type { Description, Entry, SavedRequest } from "./target.ts";
import type { Variables } from "./variables.ts";

/** When a saved request's scripts run, in order. */
const HOOKS = ["beforeConnect", "afterConnect", "afterResponse", "afterDisconnect"] as const;

/** One of {@link HOOKS}. */
export type Hook = typeof HOOKS[number];

/** A script of a request, a folder or a collection. */
export interface Script {
  hook: Hook;
  code: string;
  file: string;
}

/** A header or an environment variable, as Postman lists them. */
export type Row = { key: string; value: string };

/** What `beforeConnect` may change of a request. Variables in it are not yet resolved. */
export type RequestFields = { url?: string; command?: string; headers: Row[]; env: Row[] };

/** A saved request, before its scripts have had their say. */
export interface LoadedRequest {
  kind: Description["kind"];
  fields: RequestFields;
  /** In the order they run: the collection's, each folder's, the request's. */
  scripts: Script[];
  /** The server, given the fields as the scripts left them. */
  describe(fields: RequestFields): Description;
}

/** What reading a saved request needs from the command line. */
export interface SavedContext {
  /** Receives the collection's variables. */
  variables: Variables;
  secrets: Secrets;
  warn(message: string): void;
}

/** Where each kind of authentication keeps its token. */
const TOKEN_KEYS = new Map([["bearer", "token"], ["oauth2", "accessToken"]]);

const STRING_OR_VARIABLE = /"[^"\\]*(?:\\.[^"\\]*)*"?|\{\{[^{}]+\}\}/g;

/** Reads a saved MCP request with all that it inherits. */
export function loadRequest(pathOrId: string, context: SavedContext): LoadedRequest {
  const { variables, secrets } = context;
  const request = findRequest(pathOrId);
  const { root, path } = request;
  const kind = kindOf(root);
  const definitions = definitionsAbove(path);
  const collection = definitions.flatMap((file) =>
    Object.entries(variablesOf(file.root.get("variables"), secrets))
  );
  variables.replace({ collection: Object.fromEntries(collection) });

  const fields: RequestFields = kind === "http"
    ? { url: root.get("url").text(), headers: rowsOf(root.get("headers")), env: [] }
    : { command: root.get("command").text(), headers: [], env: rowsOf(root.get("env")) };
  const auth = kind === "http" ? authorization([...definitions, request], context) : [];
  const place = root.get(kind === "http" ? "url" : "command");
  const headerPlaces = new Map(kind === "http" ? root.get("headers").pairs() : []);
  const settings = root.get("settings");
  const insecure = kind === "http" && settings.get("strictSSL").flag() === false;
  if (insecure) context.warn(`${path} switches off the verification of TLS certificates.`);
  const common = {
    place,
    protocolVersion: versionOf(settings.get("version")),
    timeoutMs: settings.get("requestTimeout").count(),
    saved: savedMessage(root.get("message"), variables),
  };

  function resolve(text: string, what: string): Part[] {
    return variables.resolve(text, `the ${what} of ${path}`);
  }
  function entriesOf(rows: Row[], what: string): Entry[] {
    return rows.map((
      { key, value },
    ) => [textOf(resolve(key, what)), () => resolve(value, what), headerPlaces.get(key)]);
  }
  function describe({ url = "", command = "", headers, env }: RequestFields): Description {
    if (kind === "stdio") {
      const words = (): Part[][] =>
        place.check(() => splitCommand(command)).map((word) => resolve(word, "command"));
      return { ...common, kind, words, env: entriesOf(env, "environment") };
    }
    const given = resolve(url, "URL");
    // Nobody knows which part of a URL that a script made came from a secret.
    const parts = url === fields.url ? given : [{ text: textOf(given), variable: "script" }];
    const entries = [...auth, ...entriesOf(headers, "headers")];
    return { ...common, kind, url: () => parts, headers: entries, insecure };
  }
  const scripts = [...definitions, request].flatMap((file) =>
    scriptsOf(file, file === request, context)
  );
  return { kind, fields, scripts, describe };
}

function kindOf(root: Field): Description["kind"] {
  if (!root.isMap || root.get("$kind").value !== "mcp-request") {
    const hint = 'Choose a .request.yaml file that says "$kind: mcp-request".';
    (root.isMap ? root.get("$kind") : root).fail("this is not a saved MCP request", hint);
  }
  const transport = root.get("transport");
  const named = transport.text()?.toLowerCase() ?? (root.get("command").present ? "stdio" : "sse");
  if (!["stdio", "sse", "http"].includes(named)) {
    transport.fail("this transport is not supported", 'Use "stdio", or "sse" for any HTTP server.');
  }
  const key = named === "stdio" ? "command" : "url";
  if (!root.get(key).text()?.trim()) root.get(key).fail(`this request has no ${key}`, "Add one.");
  return named === "stdio" ? "stdio" : "http";
}

function rowsOf(field: Field): Row[] {
  return field.pairs().map(([key, value]) => ({ key, value: value.text() ?? "" }));
}

function versionOf(field: Field): string | undefined {
  const version = field.text();
  const known = ["auto", "legacy", ...VERSIONS];
  if (version === undefined || known.includes(version)) return version;
  return field.fail("this protocol version is unknown", `Use one of: ${known.join(", ")}.`);
}

/** The header of the nearest authentication that does not say "inherit". */
function authorization(files: SavedFile[], { variables, warn }: SavedContext): Entry[] {
  let chosen: Field | undefined;
  for (const { root, path } of files.toReversed()) {
    const field = root.get("auth");
    const listed = Array.isArray(field.value) ? field.items() : [field];
    // Of several, Postman takes the one that an inner level names, or else the last.
    const auth = listed.findLast((it) => !chosen || it.get("id").text() === chosen.text());
    const credentials = new Map(auth?.get("credentials").pairs());
    const type = auth?.get("type").text() ?? "inherit";
    if (type === "inherit") {
      if (credentials.get("id")?.text()) chosen = credentials.get("id");
      continue;
    }
    const tokenKey = TOKEN_KEYS.get(type);
    if (tokenKey === undefined && type !== "noauth") {
      warn(`The ${type} authentication of ${path} is not sent. Give its header with -H.`);
    }
    const token = tokenKey && credentials.get(tokenKey)?.text();
    if (!token) return [];
    variables.rememberSecretsOf(token, "token");
    const value = `${credentials.get("headerPrefix")?.text()?.trim() || "Bearer"} ${token}`;
    return [[
      "Authorization",
      () => variables.resolve(value, `the authentication of ${path}`),
      auth,
    ]];
  }
  const unknown = (): never =>
    chosen!.fail("no folder or collection has this authentication", "Choose it again in Postman.");
  return chosen ? [["Authorization", unknown]] : [];
}

/** A definition also holds other protocols' scripts, so there ours need their prefix. */
function scriptsOf(
  { root, path }: SavedFile,
  isRequest: boolean,
  { warn }: SavedContext,
): Script[] {
  const field = root.get("scripts");
  const typed = Array.isArray(field.value)
    ? field.items().map((item): [string, Field] => [item.get("type").text() ?? "", item])
    : field.members();
  return typed.flatMap(([type, script]) => {
    const code = (script.isMap ? script.get("code") : script).text();
    if (!code?.trim() || script.switchedOff) return [];
    if (!isRequest && !/^mcp:/i.test(type)) {
      // Of our hooks, HTTP requests have only afterResponse.
      if (/^\w+connect$/i.test(type)) {
        warn(`The "${type}" script of ${path} needs the prefix mcp:.`);
      }
      return [];
    }
    const hook = HOOKS.find((hook) => hook === type.replace(/^mcp:/, ""));
    if (!hook) warn(`The "${type}" script of ${path} never runs. Use ${HOOKS.join(", ")}.`);
    return hook ? [{ hook, code, file: path }] : [];
  });
}

/** A request's `message`, which is read only by a command that may send it. */
function savedMessage(field: Field, variables: Variables): SavedRequest {
  return {
    paramsFor(method, subject): JsonObject | undefined {
      const text = field.text()?.trim();
      if (!text) return undefined;
      const differences = (message: JsonObject): string[] => {
        const { name, uri } = asObject(message.params);
        const named = asString(message.params) ?? asString(name ?? uri);
        const saved = [asString(message.method) ?? "", named ?? ""];
        return saved.filter((value, index) => value !== [method, subject][index]);
      };
      // A message that is plainly for something else needs none of its variables.
      const quoted = text.replace(STRING_OR_VARIABLE, (it) => it[0] === '"' ? it : '"{{}}"');
      const draft = jsonIn(quoted, parseExactJson);
      if (isObject(draft) && differences(draft).some((value) => !value.includes("{{"))) {
        return undefined;
      }
      const message = messageIn(variables.resolveJson(text, "the saved message"), field);
      return differences(message).length === 0 ? asObject(message.params) : undefined;
    },
  };
}

function messageIn(text: string, field: Field): JsonObject {
  let message: Json;
  try {
    message = parseExactJson(text);
  } catch (error) {
    // Only the place: the rest of the parser's message would quote the text, and perhaps a secret.
    const line = /\(line (\d+) column \d+\)$/.exec(messageOf(error))?.[1];
    const hint = "It takes no comments or trailing commas, and text needs straight double quotes.";
    return field.fail(`the message is not valid JSON${line ? ` in its line ${line}` : ""}`, hint);
  }
  if (isObject(message)) return message;
  return field.fail("the message is not a JSON object", 'Write {"method": …, "params": {…}}.');
}

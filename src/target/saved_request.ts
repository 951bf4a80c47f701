import { VERSIONS } from "../protocol/versions.ts";
import { splitCommand } from "./command.ts";
import { variablesOf } from "./environment_file.ts";
import { type Part, textOf } from "./expansion.ts";
import type { Field } from "./field.ts";
import { authorization } from "./saved_auth.ts";
import { definitionsAbove, findRequest, type SavedContext, type SavedFile } from "./saved_files.ts";
import { savedMessage } from "./saved_message.ts";
import type { Description, Entry } from "./target.ts";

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

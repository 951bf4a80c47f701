import { basename, resolve } from "node:path";
import type { Field } from "../field.ts";
import { registryServers } from "./registry.ts";
import { byKey, type ConfigServer, type Dialect, kindNamed, URL_KEYS } from "./server.ts";

/** Where clients keep their servers by name. `*` is the folder of a project. */
const LAYOUTS: { under: string[]; dialect: Dialect }[] = [
  { under: ["mcpServers"], dialect: "common" }, // Claude, Cursor, Windsurf, Gemini CLI, Cline
  { under: ["projects", "*", "mcpServers"], dialect: "common" }, // .claude.json
  { under: ["servers"], dialect: "common" }, // VS Code
  { under: ["mcp", "servers"], dialect: "common" }, // VS Code's older settings
  { under: ["mcp.servers"], dialect: "common" },
  { under: ["settings", "mcp", "servers"], dialect: "common" }, // a .code-workspace file
  { under: ["context_servers"], dialect: "zed" },
  { under: ["mcp"], dialect: "opencode" },
  { under: ["mcp_servers"], dialect: "codex" },
];

/** Gemini CLI shares `mcpServers` with clients to which a `$` is only a character. */
const GEMINI = {
  file:
    /[/\\](?:\.gemini[/\\]|gemini)[^/\\]*$|(?<!\.claude|\.vscode|\.cursor)[/\\]settings\.json$/i,
  serverKeys: ["httpUrl", "trust", "includeTools", "excludeTools"] as const,
};

/** The keys that clients give a server. */
const SERVER_KEY = new RegExp(
  "^(?:url|httpUrl|serverUrl|command|args|env|environment|envFile|cwd|headers|headersHelper|o?auth" +
    "|name|description|inputs|type|transport(?:Type)?|disabled|enabled|trust|\\w*timeout\\w*" +
    "|autoApprove|alwaysAllow|\\w*tools|[$_/].*)$",
  "i",
);
/** What a package's manifest has a URL for. */
const ABOUT_A_PACKAGE = /^(?:repository|author|bugs|funding|homepage|license|owner|publisher)$/;

/** Every server that a file defines. `wanted` names one that has no name of its own. */
export function serversIn(root: Field, path: string, wanted?: string): ConfigServer[] {
  if (!root.isMap || root.get("openapi", "asyncapi").present) return [];
  // The clients that use TOML or YAML all name MCP, and any program's settings may have a `url`.
  const mustNameMcp = /\.(?:toml|ya?ml)$/i.test(path);
  const found = [
    ...namedServers(root, mustNameMcp),
    ...continueServers(root),
    ...bundleServer(root, wanted),
    ...registryServers(root),
  ];
  if (found.length === 0 && !mustNameMcp) found.push(...unwrappedServers(root, wanted));
  const isGemini = GEMINI.file.test(resolve(path)) && root.get("mcpServers").isMap ||
    found.some(({ field }) => field.get(...GEMINI.serverKeys).present);
  if (!isGemini) return found;
  const isExtension = basename(path) === "gemini-extension.json";
  const inputs = isExtension ? { inputs: byKey(root.get("settings"), "envVar") } : {};
  return found.map((it) => it.dialect === "common" ? { ...it, dialect: "gemini", ...inputs } : it);
}

function namedServers(root: Field, mustNameMcp: boolean): ConfigServer[] {
  const layouts = LAYOUTS.filter(({ under }) => !mustNameMcp || under.join().includes("mcp"));
  return layouts.flatMap(({ under, dialect }) =>
    mapsAt(root, under).flatMap(({ map, parent, project }) => {
      const inputs = inputsIn(parent);
      // opencode's key also holds other clients' settings, which are not servers.
      return map.members().filter(([, it]) => dialect === "opencode" ? hasStart(it) : it.isMap)
        .map(([name, field]) => ({ name, field, dialect, inputs, project }));
    })
  );
}

function continueServers(root: Field): ConfigServer[] {
  const list = root.get("mcpServers");
  // An entry with "uses" stands for one on Continue's hub.
  const isOwn = (field: Field): boolean => field.isMap && !field.get("uses").present;
  return (Array.isArray(list.value) ? list.items() : []).filter(isOwn).map((field, index) => {
    const name = field.get("name").text() ?? String(index + 1);
    return { name, field, dialect: "continue", inputs: new Map() };
  });
}

function bundleServer(root: Field, wanted: string | undefined): ConfigServer[] {
  return mapsAt(root, ["server", "mcp_config"]).map(({ map: field }) => {
    const name = root.get("name").text() ?? wanted ?? "server";
    return { name, field, dialect: "common", inputs: new Map(root.get("user_config").members()) };
  });
}

/**
 * A single server, or servers by name, with nothing around them. No key says that these are
 * servers, and many other things have a `url`, so the file must hold nothing else.
 */
function unwrappedServers(root: Field, wanted: string | undefined): ConfigServer[] {
  const members = root.members().filter(([name]) => !/^(?:[$_/]|inputs$)/.test(name));
  const named: [string, Field][] = isPlainlyServer(root)
    ? [[wanted ?? root.get("name").text() ?? "server", root]]
    : members.filter(([name, it]) => isPlainlyServer(it) && !ABOUT_A_PACKAGE.test(name));
  const isAlone = named[0]?.[1] === root || members.every(([, it]) => hasStart(it));
  return named.filter(([, it]) => isAlone || kindNamed(it.get("type")) || it.get("args").present)
    .map(([name, field]) => ({ name, field, dialect: "common", inputs: inputsIn(root) }));
}

function isPlainlyServer(field: Field): boolean {
  return hasStart(field) && (
    kindNamed(field.get("type", "transportType")) !== undefined || field.get("args").present ||
    field.members().every(([key]) => SERVER_KEY.test(key))
  );
}

function hasStart(field: Field): boolean {
  if (!field.isMap) return false;
  const start = field.get("command", ...URL_KEYS);
  return start.present && !start.isMap;
}

function inputsIn(parent: Field): Map<string, Field> {
  return byKey(parent.get("inputs", "mcp.inputs"), "id");
}

function mapsAt(root: Field, steps: string[]): { map: Field; parent: Field; project?: string }[] {
  let reached: ReturnType<typeof mapsAt> = [{ map: root, parent: root }];
  for (const step of steps) {
    reached = reached.flatMap(({ map: parent, project }) =>
      step === "*"
        ? parent.members().map(([project, map]) => ({ map, parent, project }))
        : [{ map: parent.get(step), parent, project }]
    ).filter(({ map }) => map.isMap);
  }
  return reached;
}

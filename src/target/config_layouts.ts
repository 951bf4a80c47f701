import { resolve } from "node:path";
import { Failure } from "../common/failure.ts";
import { didYouMean } from "../common/suggest.ts";
import type { Field } from "./field.ts";

/** How a client writes variables: `${V}` and its kin, those and `$V`, `{env:V}`, or not at all. */
export type Syntax = "braced" | "bare" | "opencode" | "none";

/** One server of a config file. */
export interface ConfigServer {
  name: string;
  field: Field;
  syntax: Syntax;
  /** The definitions of `${input:id}`. */
  inputs: Field[];
  /** The folder of the project that the file lists the server under. */
  project?: string;
}

/** Where clients keep their servers. `*` is the folder of a project. */
const LAYOUTS: { under: string[]; syntax: Syntax }[] = [
  { under: ["mcpServers"], syntax: "braced" }, // Claude, Cursor, Windsurf, Gemini CLI, Cline
  { under: ["projects", "*", "mcpServers"], syntax: "braced" }, // .claude.json
  { under: ["servers"], syntax: "braced" }, // VS Code
  { under: ["mcp", "servers"], syntax: "braced" }, // VS Code's older settings
  { under: ["mcp.servers"], syntax: "braced" },
  { under: ["settings", "mcp", "servers"], syntax: "braced" }, // a .code-workspace file
  { under: ["context_servers"], syntax: "none" }, // Zed
  { under: ["mcp"], syntax: "opencode" },
  { under: [], syntax: "braced" }, // servers by name, with nothing around them
];

/** The spellings of a server's URL, the one that wins first. */
export const URL_KEYS = ["httpUrl", "url", "serverUrl"] as const;

/** Gemini CLI shares `mcpServers` with clients to which a `$` is only a character. */
const GEMINI = {
  file:
    /[/\\](?:\.gemini[/\\]|gemini)[^/\\]*$|(?<!\.claude|\.vscode|\.cursor)[/\\]settings\.json$/i,
  serverKeys: ["httpUrl", "trust", "includeTools", "excludeTools"] as const,
};

/** The server that `--server` names, or the only one that is switched on. */
export function chooseServer(root: Field, path: string, wanted: string | undefined): ConfigServer {
  const servers = serversIn(root, path, wanted);
  if (servers.length === 0) {
    const keys = '"mcpServers", "servers", "context_servers" or "mcp"';
    root.fail("this file defines no MCP server", `Servers are looked for under ${keys}.`);
  }
  const candidates = servers.filter(({ name, field }) =>
    wanted === undefined ? !field.switchedOff : name === wanted
  );
  if (candidates.length === 1) return candidates[0]!;

  const names = servers.map(({ name, field }) => field.switchedOff ? `${name} (disabled)` : name);
  const problem = wanted !== undefined
    ? `has no server "${wanted}". It has`
    : candidates.length === 0
    ? "has only disabled servers"
    : "has several servers";
  const hint = wanted && didYouMean(wanted, servers.map((server) => server.name));
  const message = `${path} ${problem}: ${names.join(", ")}.`;
  throw new Failure("usage", message, hint || "Choose one with --server NAME.");
}

function serversIn(root: Field, path: string, wanted: string | undefined): ConfigServer[] {
  const found: ConfigServer[] = [];
  if (describesServer(root)) {
    const name = wanted ?? root.get("name").text() ?? "server";
    found.push({ name, field: root, syntax: "braced", inputs: root.get("inputs").items() });
  }
  for (const { under, syntax } of LAYOUTS) {
    // The last two layouts share their object with settings that are not servers.
    const shared = under.length === 0 || under.at(-1) === "mcp";
    if (under.length === 0 && found.length > 0) continue;
    for (const { map, parent, project } of mapsAt(root, under)) {
      const inputs = parent.get("inputs", "mcp.inputs").items();
      for (const [name, field] of map.members()) {
        if (shared ? describesServer(field) : field.isMap) {
          found.push({ name, field, syntax, inputs, project });
        }
      }
    }
  }
  const isGemini = GEMINI.file.test(resolve(path)) && root.isMap && root.get("mcpServers").isMap ||
    found.some(({ field }) => field.get(...GEMINI.serverKeys).present);
  return withDistinctNames(found).map((server) =>
    isGemini && server.syntax === "braced" ? { ...server, syntax: "bare" } : server
  );
}

function describesServer(field: Field): boolean {
  if (!field.isMap) return false;
  const start = field.get("command", ...URL_KEYS);
  return start.present && !start.isMap;
}

function mapsAt(root: Field, steps: string[]): { map: Field; parent: Field; project?: string }[] {
  let reached: ReturnType<typeof mapsAt> = root.isMap ? [{ map: root, parent: root }] : [];
  for (const step of steps) {
    reached = reached.flatMap(({ map: parent, project }) =>
      step === "*"
        ? parent.members().map(([project, map]) => ({ map, parent, project }))
        : [{ map: parent.get(step), parent, project }]
    ).filter(({ map }) => map.isMap);
  }
  return reached;
}

/**
 * Of servers with one name, that of the current project keeps it, or else the file's own. The
 * others become `name@project`, so that no project's credentials are chosen by accident.
 */
function withDistinctNames(servers: ConfigServer[]): ConfigServer[] {
  const here = resolve(".");
  return [...Map.groupBy(servers, (server) => server.name).values()].flatMap((namesakes) => {
    if (namesakes.length === 1) return namesakes;
    const keeper = namesakes.find(({ project }) => project && resolve(project) === here) ??
      namesakes.find(({ project }) => project === undefined);
    return namesakes.map((server, index) => {
      const name = `${server.name}@${server.project ?? index + 1}`;
      return server === keeper ? server : { ...server, name };
    });
  });
}

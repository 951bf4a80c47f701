import { resolve } from "node:path";
import { Failure } from "../../common/failure.ts";
import { didYouMean } from "../../common/suggest.ts";
import { readConfigFile } from "./file.ts";
import { serversIn } from "./layouts.ts";
import { withPlugin } from "./plugin.ts";
import type { ConfigServer } from "./server.ts";

/** The server of a file that `--server` names, or the only one that is switched on. */
export async function chooseServer(
  path: string,
  wanted: string | undefined,
): Promise<ConfigServer> {
  const root = await readConfigFile(path);
  const servers = withDistinctNames(await withPlugin(serversIn(root, path, wanted), root, path));
  if (servers.length === 0) {
    const keys = '"mcpServers", "servers", "context_servers", "mcp", "mcp_servers" or "remotes"';
    root.fail("this file defines no MCP server", `Servers are looked for under ${keys}.`);
  }
  const candidates = servers.filter(({ name, field, onRequest }) =>
    wanted === undefined ? !field.switchedOff && !onRequest : name === wanted
  );
  if (candidates.length === 1) return candidates[0]!;

  const names = servers.map(({ name, field }) => field.switchedOff ? `${name} (disabled)` : name);
  const problem = wanted !== undefined
    ? `has no server "${wanted}". It has`
    : candidates.length > 0
    ? "has several servers"
    : servers.every((server) => server.onRequest)
    ? "names no running server, only packages, which are downloaded and run when asked for"
    : "has only disabled servers";
  const hint = wanted && didYouMean(wanted, servers.map((server) => server.name));
  const message = `${path} ${problem}: ${names.join(", ")}.`;
  throw new Failure("usage", message, hint || "Choose one with --server NAME.");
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

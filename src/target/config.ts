import { chooseServer } from "./config/choice.ts";
import { httpServer } from "./config/http_server.ts";
import type { ConfigContext } from "./config/inputs.ts";
import { describeRegistryServer } from "./config/registry.ts";
import { kindNamed, URL_KEYS } from "./config/server.ts";
import { stdioServer } from "./config/stdio_server.ts";
import { ConfigVariables } from "./config/variables.ts";
import type { Field } from "./field.ts";
import type { Description } from "./target.ts";

/** Reads one server from a client's config file. Only that server's variables are expanded. */
export async function readConfig(
  path: string,
  wanted: string | undefined,
  context: ConfigContext,
): Promise<Description> {
  const server = await chooseServer(path, wanted);
  const { name, field } = server;
  const config = { file: path, server: name };
  if (server.dialect === "registry") return { ...describeRegistryServer(field, context), config };
  if (field.switchedOff) context.warn(`${path} marks the server "${name}" as disabled.`);
  if (field.get("headersHelper").present) {
    context.warn(`The "headersHelper" command of "${name}" is not run. Give its headers with -H.`);
  }
  const describe = kindOf(field) === "http" ? httpServer : stdioServer;
  return { ...describe(server, new ConfigVariables(path, server, context)), config };
}

function kindOf(server: Field): Description["kind"] {
  const has = { http: server.get(...URL_KEYS).present, stdio: server.get("command").present };
  const type = server.get("type", "transportType");
  if (!type.present) {
    if (has.http !== has.stdio) return has.http ? "http" : "stdio";
    const problem = has.http ? 'both a "command" and a "url"' : 'neither a "command" nor a "url"';
    server.fail(`this server has ${problem}`, 'Give it one, or choose with "type".');
  }
  const kind = kindNamed(type) ??
    type.fail("this transport is not supported", 'Use "stdio", "http" or "sse".');
  if (!has[kind]) {
    server.fail(`this ${kind} server has no "${kind === "http" ? "url" : "command"}"`);
  }
  return kind;
}

/**
 * A small MCP server to try mcp2postman on.
 *
 *     deno run -A examples/demo_server.ts --http [--port 8765] [--era modern|legacy|both]
 *     deno run -A examples/demo_server.ts --stdio [--era modern|legacy|both]
 *
 * `--bug` makes `get_order` answer with the wrong order, to show a failure.
 */
import { demoCatalog } from "./demo_server/catalog.ts";
import { httpHandler, listen } from "./demo_server/http.ts";
import { ERAS } from "./demo_server/protocol.ts";
import { serveStdio } from "./demo_server/stdio.ts";

function flag(name: string, fallback: string): string {
  const at = Deno.args.indexOf(name);
  return at < 0 ? fallback : Deno.args[at + 1] ?? "";
}

const versions = ERAS.get(flag("--era", "both"));
const port = flag("--port", "8765");
const catalog = demoCatalog({ bug: Deno.args.includes("--bug") });

if (versions && Deno.args.includes("--stdio")) {
  await serveStdio(catalog, versions);
} else if (versions && Deno.args.includes("--http") && /^\d+$/.test(port)) {
  const { url } = listen(httpHandler(catalog, versions), Number(port));
  console.error(`Demo MCP server listening on ${url}`);
} else {
  console.error(
    "Usage: demo_server.ts (--http [--port N] | --stdio) [--era modern|legacy|both] [--bug]",
  );
  Deno.exitCode = 2;
}

/** Writes the demo's collection and environment again: `regenerate.ts [FOLDER]`, by default here. */
import { join } from "node:path";
import { cli } from "../tests/support/cli.ts";
import { demoHttp } from "../tests/support/servers.ts";

const here = import.meta.dirname!;
await using server = demoHttp();
const { code, stderr } = await cli([
  "generate",
  ...server.target,
  ...["--base-url", "http://localhost:8765/mcp"],
  ...["--values", join(here, "values.json")],
  ...["--output", join(Deno.args[0] ?? here, "demo.postman_collection.json")],
]);
console.error(stderr);
Deno.exitCode = code;

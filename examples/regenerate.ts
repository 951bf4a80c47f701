/** Writes the demo's collection and environment again: `regenerate.ts [FOLDER]`, by default here. */
import { join } from "node:path";
import { runProgram } from "../src/cli/program.ts";
import { demoHttp } from "../tests/support/servers.ts";

const here = import.meta.dirname!;
await using server = demoHttp();
Deno.exitCode = await runProgram([
  "generate",
  ...server.target,
  ...["--base-url", "http://localhost:8765/mcp"],
  ...["--values", join(here, "values.json")],
  ...["--output", join(Deno.args[0] ?? here, "demo.postman_collection.json")],
]);

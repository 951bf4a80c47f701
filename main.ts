/**
 * Tests an MCP server: writes a Postman collection for it, runs the same tests directly, or calls
 * it by hand. Run with `--help` for the commands.
 *
 * @module
 */
import { runProgram } from "./src/cli/program.ts";

if (import.meta.main) Deno.exit(await runProgram(Deno.args));

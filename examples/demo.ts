/** Starts the demo server, generates its collection, runs that under newman, and stops. */
import { join } from "node:path";
import { runProgram } from "../src/cli/program.ts";
import { runNewman } from "../tests/support/newman.ts";
import { demoHttp } from "../tests/support/servers.ts";

await using server = demoHttp();
const folder = await Deno.makeTempDir();
try {
  const collection = join(folder, "demo.postman_collection.json");
  const environment = join(folder, "demo.postman_environment.json");
  Deno.exitCode = await runProgram(["generate", "--url", server.url, "-o", collection]);
  if (Deno.exitCode === 0) {
    const { green } = await runNewman(collection, { environment, reporters: ["cli"] });
    Deno.exitCode = green ? 0 : 1;
  }
} finally {
  await Deno.remove(folder, { recursive: true });
}

/** Starts the demo server, generates its collection, runs that under newman, and stops. */
import { cli, scratch } from "../tests/support/cli.ts";
import { runNewman } from "../tests/support/newman.ts";
import { demoHttp } from "../tests/support/servers.ts";

await using server = demoHttp();
using folder = scratch();
const { code, stderr } = await cli(
  ["generate", "--url", server.url, "-o", "demo.postman_collection.json"],
  { cwd: folder.path },
);
console.error(stderr);
Deno.exitCode = code;

if (code === 0) {
  const { green } = await runNewman(folder.file("demo.postman_collection.json"), {
    environment: folder.file("demo.postman_environment.json"),
    reporters: ["cli"],
  });
  Deno.exitCode = green ? 0 : 1;
  console.error(
    "\nThe demo's server and files were temporary. A collection like this one is in examples/.",
  );
}

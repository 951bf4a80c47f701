import assert from "node:assert/strict";
import { requireDistinctFiles } from "../../src/project/settings/distinct_files.ts";
import { cli, scratch } from "../support/cli.ts";
import { demoHttp } from "../support/servers.ts";

Deno.test("two spellings of a file that does not exist yet are one file", () => {
  for (const other of ["./new.json", `${Deno.cwd()}/new.json`, "tests/../new.json"]) {
    assert.throws(() => requireDistinctFiles({ a: "new.json", b: other }), /a and b are both/);
  }
  requireDistinctFiles({ a: "new.json", b: "missing/new.json", c: "/new.json" });
});

Deno.test("generate writes over no file that an option has it read", async () => {
  using dir = scratch();
  await using server = demoHttp();
  const environment = JSON.stringify({ values: [{ key: "base", value: server.url }] });
  dir.write("a.postman_environment.json", environment);
  const args = ["generate", "-e", "a.postman_environment.json", "--url", "{{base}}"];
  for (const output of ["a.postman_collection.json", "a.postman_environment.json"]) {
    const { code, stderr } = await cli([...args, "-o", output], { cwd: dir.path });
    assert.equal(code, 2);
    assert.match(stderr, /--environment and --(environment-out|output) are both/);
    assert.equal(dir.read("a.postman_environment.json"), environment);
  }
});

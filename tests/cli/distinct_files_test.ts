import assert from "node:assert/strict";
import { requireDistinctFiles } from "../../src/cli/distinct_files.ts";

Deno.test("two spellings of a file that does not exist yet are one file", () => {
  for (const other of ["./new.json", `${Deno.cwd()}/new.json`, "tests/../new.json"]) {
    assert.throws(() => requireDistinctFiles({ a: "new.json", b: other }), /a and b are both/);
  }
  requireDistinctFiles({ a: "new.json", b: "missing/new.json", c: "/new.json" });
});

import assert from "node:assert/strict";
import { CHECKS } from "../../../src/engine/model/catalog.ts";
import { projectPath } from "../../support/cli.ts";

Deno.test("the manual has one line for each check, and for no other", () => {
  const manual = Deno.readTextFileSync(projectPath("docs/checks.md"));
  const documented = [...manual.matchAll(/^\| `([a-z]+\.[\w-]+)` +\|/gm)].map(([, id]) => id);
  assert.deepEqual(documented.sort(), Object.keys(CHECKS).sort());
});

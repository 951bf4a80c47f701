import assert from "node:assert/strict";
import { VERSION } from "../../src/common/version.ts";
import { projectPath } from "../support/cli.ts";

Deno.test("the program, the package and the changelog name the same version", () => {
  const read = (name: string) => Deno.readTextFileSync(projectPath(name));
  assert.equal(JSON.parse(read("deno.json")).version, VERSION);
  assert.ok(read("CHANGELOG.md").includes(`\n## ${VERSION}\n`));
});

import assert from "node:assert/strict";
import { cli } from "../support/cli.ts";
import { sdkHttp, sdkStdio } from "../support/servers.ts";
import { alsoInCollection, assertClean, directly, generate, lines, underNewman } from "./runs.ts";
import { sideBySide } from "./side_by_side.ts";

const WAYS = [["modern", "auto"], ["both", "auto"], ["both", "legacy"]] as const;

Deno.test("a server built on the official SDK is green, in both runners", (context) =>
  sideBySide(
    context,
    WAYS.map(([era, version]) => [`${era}, asked as ${version}`, async () => {
      await using server = await sdkHttp(era);
      const args = [...server.target, "--protocol-version", version];
      const newman = await underNewman(await generate(args));
      // Zod closes a tuple with "items": false, which VS Code and the 1.x client misread.
      const [output, input, ...problems] = newman.problems;
      assert.match(
        lines([output!, input!]).join(),
        /^warning listing.host .*range.items.*typescript-sdk.*point.items.*refused by vscode/,
      );
      assertClean({ ...newman, problems }, 45);
      assert.deepEqual(alsoInCollection(await directly(args)), newman.cases);
      const mirrored = newman.findings.find(({ check }) => check === "header.param");
      assert.equal(mirrored?.verdict, version === "auto" ? "pass" : undefined);
    }]),
  ));

for (const [era, version] of WAYS) {
  Deno.test(`an SDK server on stdio is discovered: ${era}, asked as ${version}`, async () => {
    const { target } = await sdkStdio(era);
    const { code, stdout, stderr } = await cli(
      ["inspect", ...target, "--protocol-version", version, "--json"],
    );
    assert.equal(code, 0, stderr);
    const snapshot = JSON.parse(stdout);
    assert.equal(snapshot.protocol_version, version === "auto" ? "2026-07-28" : "2025-11-25");
    assert.deepEqual(
      snapshot.tools.map((tool: { name: string }) => tool.name),
      ["forecast", "locate", "report_storm"],
    );
  });
}

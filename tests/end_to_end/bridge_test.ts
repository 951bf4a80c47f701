import { stdioTarget, TOOLS_ONLY } from "../runner/servers.ts";
import { scratch } from "../support/cli.ts";
import assert from "node:assert/strict";
import { demoStdio, sdkStdio } from "../support/servers.ts";
import { bridged } from "./bridged.ts";
import { assertClean, directly, generate, underNewman } from "./runs.ts";
import { sideBySide } from "./side_by_side.ts";

Deno.test("a collection for a stdio server passes under newman through the bridge", async (context) => {
  const servers = {
    "the modern demo": demoStdio("modern"),
    "the legacy demo": demoStdio("legacy"),
    "an SDK server of both eras": await sdkStdio("both"),
  };
  await sideBySide(
    context,
    Object.entries(servers).map(([name, { target }]) => [name, async () => {
      const generated = await generate(["--host", "none", ...target]);
      assert.match(generated.stderr, /bridge/);
      await using bridge = await bridged(target);
      assertClean(await underNewman(generated, { variables: { baseUrl: bridge.url } }), 40);
    }]),
  );
});

Deno.test("stray output on stdio is the same one failure in both runners, and a baseline holds in both", (context) =>
  sideBySide(
    context,
    ["a_chatter", "a_stutter", "nosy"].map((tool) => [tool, async () => {
      using dir = scratch();
      const target = stdioTarget(dir.path, tool, "b");
      const baseline = ["--baseline", dir.file("known.json")];
      const direct = await directly([...TOOLS_ONLY, ...baseline, "--update-baseline", ...target]);
      const plain = await generate([...TOOLS_ONLY, ...target]);
      const lenient = await generate([...TOOLS_ONLY, ...baseline, ...target]);
      // The server has a lock, so each run gets a bridge of its own.
      const throughBridge = async (generated) => {
        await using bridge = await bridged(target);
        return await underNewman(generated, { variables: { baseUrl: bridge.url } });
      };
      for (const { problems } of [direct, await throughBridge(plain)]) {
        assert.deepEqual(problems.map(({ check }) => check), ["transport.stdout"]);
      }
      assert.ok((await throughBridge(lenient)).green);
    }]),
  ));

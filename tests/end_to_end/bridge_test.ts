import assert from "node:assert/strict";
import { demoStdio, sdkStdio } from "../support/servers.ts";
import { bridged } from "./bridged.ts";
import { assertClean, generate, underNewman } from "./runs.ts";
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
      const generated = await generate(target);
      assert.match(generated.stderr, /bridge/);
      await using bridge = await bridged(target);
      assertClean(await underNewman(generated, { variables: { baseUrl: bridge.url } }), 40);
    }]),
  );
});

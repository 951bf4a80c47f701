import assert from "node:assert/strict";
import { scratch } from "../support/cli.ts";

/** What a process prints that uses `hearInterruption`. It has to end by itself. */
async function printedBy(program: string) {
  using dir = scratch();
  const module = import.meta.resolve("../../src/system/interruption.ts");
  const entry = dir.write(
    "timers.ts",
    `import { hearInterruption } from "${module}";\n${program}`,
  );
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["run", "--allow-run", entry],
    signal: AbortSignal.timeout(30_000),
  }).output();
  assert.ok(success, new TextDecoder().decode(stderr));
  return new TextDecoder().decode(stdout);
}

Deno.test("a signal that came during busy work is heard, though a timer is due at once", async () => {
  const program = `
    const busy = () => { for (const start = Date.now(); Date.now() - start < 200;); };
    const controller = new AbortController();
    Deno.addSignalListener("SIGINT", () => controller.abort("heard"));
    Deno.kill(Deno.pid, "SIGINT");
    const hearing = hearInterruption(controller.signal);
    busy();
    await hearing.catch(console.log);
    Deno.exit();`;
  assert.equal(await printedBy(program), "heard\n");
});

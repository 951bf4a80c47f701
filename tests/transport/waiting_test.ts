import assert from "node:assert/strict";
import { scratch } from "../support/cli.ts";

/** What a process prints that uses `after`. It has to end by itself. */
async function printedBy(program: string) {
  using dir = scratch();
  const waiting = import.meta.resolve("../../src/transport/waiting.ts");
  const entry = dir.write(
    "timers.ts",
    `import { after, hearInterruption } from "${waiting}";\n${program}`,
  );
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["run", "--allow-run", "--v8-flags=--expose-gc", entry],
    signal: AbortSignal.timeout(30_000),
  }).output();
  assert.ok(success, new TextDecoder().decode(stderr));
  return new TextDecoder().decode(stdout);
}

Deno.test("a timer keeps the process alive, and outlives a garbage collection", async () => {
  const program = `after(200.5, () => console.log("late")); after(-1, () => gc());`;
  assert.equal(await printedBy(program), "late\n");
});

Deno.test("a timer that is called off neither fires nor holds up the exit", async () => {
  const program = `
    after(1, () => console.log("called off"))();
    const cancel = after(Infinity, () => console.log("too early"));
    after(50, () => (cancel(), console.log("done")));`;
  assert.equal(await printedBy(program), "done\n");
});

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

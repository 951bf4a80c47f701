import assert from "node:assert/strict";
import { cli, scratch, spawnCli } from "../support/cli.ts";
import { runNewman } from "../support/newman.ts";
import { demoHttp, demoStdio, everythingHttp, watch } from "../support/servers.ts";
import { clientOf, httpTarget, quirky, untilGone } from "../transport/targets.ts";

const ignore = Deno.build.os === "windows";

async function bridgeCommand(args, flags = undefined) {
  const child = spawnCli(["bridge", "--port", "0", ...args], { flags });
  const { found, ended } = watch(child.stdout, /^(http:\S+)\n/);
  const done = Promise.all([
    child.status,
    ended,
    new Response(child.stderr).text(),
    child.stdin.close(),
  ]);
  const stop = async () => {
    child.kill("SIGTERM");
    const [{ code }, , stderr] = await done;
    assert.equal(code, 0, stderr);
    assert.doesNotMatch(stderr, /Deno/);
  };
  return { url: await found, [Symbol.asyncDispose]: stop };
}

for (const era of ["modern", "legacy"]) {
  Deno.test(`the collection of a ${era} stdio server passes under newman through the bridge`, {
    ignore,
  }, async () => {
    using folder = scratch();
    const { target } = demoStdio(era);
    await using bridge = await bridgeCommand(target, [
      `--allow-run=${Deno.execPath()}`,
      "--allow-net=127.0.0.1",
      "--allow-env",
    ]);
    const generated = await cli([
      "generate",
      ...target,
      "--base-url",
      bridge.url,
      "-o",
      folder.file("c.json"),
    ]);
    assert.equal(generated.code, 0, generated.stderr);
    const run = await runNewman(folder.json("c.json"));
    assert.ok(
      run.green,
      JSON.stringify(run.requests.flatMap((it) => it.assertions).filter((it) => it.message)),
    );
    assert.ok(run.totals.passed > 50);
  });
}

Deno.test("an HTTP+SSE server is served as Streamable HTTP", { ignore }, async () => {
  await using server = await everythingHttp("sse");
  await using bridge = await bridgeCommand(server.target);
  await using client = await clientOf(httpTarget(bridge.url));
  const { content } = await client.request("tools/call", {
    name: "echo",
    arguments: { message: "hi" },
  });
  assert.deepEqual([client.transportKind, content[0].text], ["http", "Echo: hi"]);
});

Deno.test(
  "stopping the bridge ends every process, with a call still open",
  { ignore },
  async () => {
    const bridge = await bridgeCommand(["--allow-stdio", "--", ...quirky("wrapper")]);
    await using client = await clientOf(httpTarget(bridge.url));
    const { pid, helper } = await client.request("state");
    const stopped = Promise.withResolvers();
    const onNotification = () => stopped.resolve(bridge[Symbol.asyncDispose]());
    await assert.rejects(client.request("hang", {}, { onNotification }));
    await stopped.promise;
    await untilGone(pid);
    await untilGone(helper);
  },
);

Deno.test("a missing program, a port in use and a server that needs no bridge are told at once", async () => {
  await using server = demoHttp();
  for (
    const [args, code, expected] of [
      [["--port", "0", "--stdio", "no-such-program"], 1, /no-such-program/],
      [["--port", new URL(server.url).port, ...demoStdio().target], 1, /in use.*--port/s],
      [["--port", "0", ...server.target], 2, /needs no bridge/],
    ]
  ) {
    const result = await cli(["bridge", ...args]);
    assert.match(result.stderr, expected);
    assert.deepEqual([result.code, result.stdout], [code, ""]);
  }
});

Deno.test("a server of both eras is green when the bridge is tested as an HTTP server", {
  ignore,
}, async () => {
  await using bridge = await bridgeCommand(demoStdio("both").target);
  const { code, stdout } = await cli(["test", "--url", bridge.url]);
  assert.equal(code, 0, stdout);
  assert.match(stdout, /[1-9]\d passed, 0 failed/);
});

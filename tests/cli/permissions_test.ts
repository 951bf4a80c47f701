import assert from "node:assert/strict";
import { cli, projectPath, scratch } from "../support/cli.ts";
import { demoHttp, demoStdio } from "../support/servers.ts";

const FILES = ["--allow-read=.", "--allow-write=."];
const RUN = `--allow-run=${Deno.execPath()}`;
const ADD = ["tools", "call", "add", "--arg", "a=2", "--arg", "b=3"];

/** Runs with exactly these flags, which are the ones that docs/permissions.md gives. */
async function succeeds(args: string[], flags: string[], cwd?: string) {
  const { code, stdout, stderr } = await cli(args, { flags, cwd });
  assert.equal(code, 0, `${args[0]}: ${stderr}`);
  return stdout;
}

async function everyUseWorks(target: string[], flag: string) {
  using folder = scratch();
  const [sum, report] = await Promise.all([
    succeeds([...ADD, ...target], [flag]),
    succeeds(["test", "--json", ...target], [flag]),
    succeeds(["generate", "-o", "c.json", ...target], [flag, ...FILES], folder.path),
  ]);
  assert.match(sum, /5/);
  assert.match(report, /add - valid/);
  assert.match(folder.read("c.json"), /add - valid/);
}

Deno.test("an HTTP target needs network access to its host alone", async () => {
  await using server = demoHttp();
  await everyUseWorks(server.target, `--allow-net=${new URL(server.url).host}`);
});

Deno.test("a stdio target needs the right to run its program, and no network", async () => {
  await everyUseWorks(["--stdio", demoStdio().command], RUN);
});

Deno.test("a snapshot needs neither", async () => {
  await using server = demoHttp();
  using folder = scratch();
  folder.write("s.json", (await cli(["inspect", "--json", ...server.target])).stdout);
  const [shown] = await Promise.all([
    succeeds(["inspect", "--from-snapshot", "s.json"], ["--allow-read=s.json"], folder.path),
    succeeds(["diff", "s.json", "s.json"], ["--allow-read=s.json"], folder.path),
    succeeds(["generate", "--from-snapshot", "s.json", "-o", "c.json"], FILES, folder.path),
  ]);
  assert.match(shown, /add\(a\*, b\*\)/);
  assert.match(folder.read("c.json"), /add - valid/);
});

Deno.test("a missing permission is named by its flag", async () => {
  await using server = demoHttp();
  using folder = scratch();
  const net = `--allow-net=${new URL(server.url).host}`;
  const rows: [args: string[], granted: string[], missing: string][] = [
    [["inspect", ...server.target], [], net],
    [["inspect", "--stdio", demoStdio().command], [], RUN],
    [["inspect", "--stdio", "server", "--env", "TOKEN"], [], "--allow-env=TOKEN"],
    [["inspect", "--config", "mcp.json"], [], "--allow-read="],
    [["generate", ...server.target], [net, "--allow-read=."], "--allow-write=. "],
  ];
  await Promise.all(rows.map(async ([args, flags, missing]) => {
    const { code, stderr } = await cli(args, { flags, cwd: folder.path });
    assert.equal(code, 1);
    assert.ok(stderr.includes(`Run again with ${missing}`), stderr);
  }));
});

Deno.test("once the target is known, what it will not need is given up", async () => {
  await using server = demoHttp();
  using folder = scratch();
  const watcher = folder.write(
    "watcher.js",
    `addEventListener("unload", () => {
      const held = ["net", "run"].filter((name) => Deno.permissions.querySync({ name }).state === "granted");
      console.error("held:" + held);
    });`,
  );
  const flags = ["-A", `--config=${projectPath("deno.json")}`, `--preload=${watcher}`];
  const held = async (...args: string[]) =>
    /^held:(.*)$/m.exec((await cli(["inspect", ...args], { flags })).stderr)?.[1];
  assert.deepEqual(
    await Promise.all([
      held(...server.target),
      held("--stdio", demoStdio().command),
      held("--from-snapshot", folder.write("s.json", { protocol_version: "2025-11-25" })),
    ]),
    ["net", "run", ""],
  );
});

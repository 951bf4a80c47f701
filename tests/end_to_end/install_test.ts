import { login } from "../auth/person.ts";
import { protectedServer } from "../auth/protected_server.ts";
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { cli, projectPath, scratch } from "../support/cli.ts";
import { installInto, installPublished } from "../support/install.ts";
import { demoHttp } from "../support/servers.ts";

async function outputOf(program: string, args: string[], cwd: string, env = {}) {
  const { success, stdout, stderr } = await new Deno.Command(program, { args, cwd, env }).output();
  assert.ok(success, new TextDecoder().decode(stderr));
  return new TextDecoder().decode(stdout);
}

Deno.test("the installed command", async (t) => {
  using dir = scratch();
  const { command, script } = await installInto(dir.path);

  await t.step("passes the smoke test", async () => {
    const output = await outputOf("bash", [projectPath(".ci/smoke"), command], dir.path);
    assert.match(output, /✓ chai is there/);
  });

  await t.step("writes the same collection as the source", async () => {
    await using server = demoHttp();
    const args = ["generate", ...server.target, "-o-"];
    const { stdout } = await cli(args, { cwd: dir.path });
    assert.ok(JSON.parse(stdout).item.length > 0);
    assert.equal(await outputOf(command, args, dir.path), stdout);
  });

  // A minifier may drop a `using` whose value is used once, and with it the unlocking.
  await t.step("signs in, and gives back the lock on its tokens", async () => {
    await using server = protectedServer();
    const options = { entry: script, env: { XDG_CONFIG_HOME: server.home.path } };
    const { code, stderr } = await login(["--debug", "--url", server.url], options);
    assert.equal(code, 0, stderr);
    assert.doesNotMatch(stderr, /waiting for another run/);
  });

  await t.step("reads nothing of saved requests, configs or OAuth for a plain target", async () => {
    const folder = dirname(script);
    for (const { name } of [...Deno.readDirSync(folder)]) {
      if (/^(?:main|program|rolldown-runtime|lint|suite|generate)\./.test(name)) {
        const text = Deno.readTextFileSync(join(folder, name));
        assert.doesNotMatch(text, /from"npm:|mcp-request|mcpServers/, name);
      } else Deno.writeTextFileSync(join(folder, name), "not JavaScript");
    }
    await using server = demoHttp();
    const call = ["tools", "call", "add", "--arg", "a=2", "--arg", "b=3", ...server.target];
    assert.match(await outputOf(command, call, dir.path), /5/);
    const collection = await outputOf(command, ["generate", ...server.target, "-o-"], dir.path);
    assert.ok(JSON.parse(collection).item.length > 0);
  });
});

Deno.test("the published package", async (t) => {
  using dir = scratch();
  const { command, published, env } = await installPublished(dir.path);

  await t.step("passes the smoke test, with its registry gone", async () => {
    const output = await outputOf("bash", [projectPath(".ci/smoke"), command], dir.path, env);
    assert.match(output, /✓ chai is there/);
  });

  await t.step("tests a server with access to its host alone", async () => {
    await using server = demoHttp();
    const flags = [`--allow-net=${new URL(server.target[1]!).host}`];
    const options = { entry: "jsr:@mcp2postman/cli", flags, env, cwd: dir.path };
    const { code, stdout, stderr } = await cli(["test", ...server.target], options);
    assert.equal(code, 0, stderr);
    assert.match(stdout, /[1-9]\d+ passed, 0 failed/);
  });

  await t.step("has a notice for each library", () => {
    const notices = Deno.readTextFileSync(join(published, "NOTICES.md"));
    const { imports } = JSON.parse(Deno.readTextFileSync(projectPath("deno.json")));
    for (const name of Object.keys(imports)) {
      assert.ok(notices.includes(`\n## ${name} `), name);
    }
    assert.doesNotMatch(notices, /undefined/);
  });
});

import { login } from "../auth/person.ts";
import { protectedServer } from "../auth/protected_server.ts";
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { cli, projectPath, scratch } from "../support/cli.ts";
import { installInto } from "../support/install.ts";
import { demoHttp } from "../support/servers.ts";

async function outputOf(program: string, args: string[], cwd: string) {
  const { success, stdout, stderr } = await new Deno.Command(program, { args, cwd }).output();
  assert.ok(success, new TextDecoder().decode(stderr));
  return new TextDecoder().decode(stdout);
}

Deno.test("the installed command", async (t) => {
  using dir = scratch();
  const { command, script } = installInto(dir.path);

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
      if (["main.js", "program.js", "suite.js"].includes(name)) {
        const text = Deno.readTextFileSync(join(folder, name));
        assert.doesNotMatch(text, /from"(?:npm:|node:(?!util"))|mcp-request|mcpServers/, name);
      } else Deno.writeTextFileSync(join(folder, name), "not JavaScript");
    }
    await using server = demoHttp();
    const call = ["tools", "call", "add", "--arg", "a=2", "--arg", "b=3", ...server.target];
    assert.match(await outputOf(command, call, dir.path), /5/);
    const collection = await outputOf(command, ["generate", ...server.target, "-o-"], dir.path);
    assert.ok(JSON.parse(collection).item.length > 0);
  });
});

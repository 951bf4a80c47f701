import assert from "node:assert/strict";
import { dirname } from "node:path";
import { parse } from "yaml";
import { catalogOf, httpServer } from "../runner/servers.ts";
import { projectPath, scratch } from "../support/cli.ts";

const ignore = Deno.build.os === "windows";

/** Runs the steps of action.yml as GitHub's runner would, in a workspace. */
async function runAction(workspace, given, env = {}) {
  using temporary = scratch();
  const { inputs, runs: { steps: [step, ...others] } } = parse(
    Deno.readTextFileSync(projectPath("action.yml")),
  );
  assert.deepEqual([step.shell, others], ["bash", []]);
  const filled = (text) =>
    text.replace(/\$\{\{ inputs\.([\w-]+) }}/g, (_, name) => given[name] ?? inputs[name].default);
  const { code, stdout } = await new Deno.Command("bash", {
    args: ["--noprofile", "--norc", "-eo", "pipefail", "-c", filled(step.run)],
    cwd: workspace.file(filled(step["working-directory"])),
    env: {
      ...Object.fromEntries(Object.entries(step.env).map(([name, it]) => [name, filled(it)])),
      ...env,
      PATH: `${dirname(Deno.execPath())}:${Deno.env.get("PATH")}`,
      GITHUB_ACTION_PATH: projectPath("."),
      GITHUB_WORKSPACE: workspace.path,
      GITHUB_STEP_SUMMARY: temporary.write("summary", ""),
      RUNNER_TEMP: temporary.path,
    },
  }).output();
  const [, , log, commands] = /^::stop-commands::(\S{36})\n(.*)\n::\1::\n(.*)$/s
    .exec(new TextDecoder().decode(stdout));
  return {
    code,
    log,
    commands: commands.split("\n").slice(0, -1),
    summary: temporary.read("summary"),
  };
}

Deno.test("the action passes its arguments on, and sums up a green run", { ignore }, async () => {
  using workspace = scratch();
  // Deno must not take the job's own files for ours.
  workspace.write("package.json", { dependencies: { yaml: "1.0.0" } });
  workspace.write("deno.json", "not JSON");
  const keys = new Set();
  await using server = httpServer(catalogOf("read"), ({ headers }, answer) => {
    keys.add(headers.get("x-key"));
    return answer();
  });
  const args = `--url ${server.url} --no-protocol-tests\n-H "X-Key: $KEY" # from env\n`;
  const { code, log, commands, summary } = await runAction(workspace, { args }, {
    KEY: "two words",
  });
  assert.deepEqual([code, commands, [...keys]], [0, [], ["two words"]], log);
  assert.match(summary, /^### ✅ .*\n\n\*\*1 of 1 tool answered/);
});

Deno.test("the action marks a failed step's line, and a server cannot give the runner commands", {
  ignore,
}, async () => {
  using workspace = scratch();
  const catalog = catalogOf("read");
  const text = "100%\n::error::forged";
  catalog.tools[0].call = () => ({ content: [{ type: "text", text }], isError: true });
  await using server = httpServer(catalog);
  workspace.write("a,b/mcp2postman.yaml", `url: ${server.url}\nscenarios: .\nonly-scenarios: true`);
  workspace.write("a,b/one.mcp.yaml", "name: Reads\nsteps:\n  - call: read\n    args: { id: x }\n");
  const { code, log, commands, summary } = await runAction(workspace, {
    "working-directory": "a,b",
  });
  assert.equal(code, 1, log);
  assert.match(
    commands[0],
    /^::error file=a%2Cb\/one.mcp.yaml,line=3,title=[^:]*Reads[^:]*::.*%0A.*100%25/,
  );
  assert.ok(commands.every((line) => /^::error \w+=/.test(line)), commands.join("\n"));
  assert.match(summary, /^### ❌/);
});

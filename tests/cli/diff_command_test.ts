import assert from "node:assert/strict";
import { cli, scratch } from "../support/cli.ts";
import { demoHttp } from "../support/servers.ts";

const greet = (minLength, description = "Says hello.") => ({
  name: "greet",
  description,
  inputSchema: { type: "object", properties: { name: { type: "string", minLength } } },
});

async function diff(before, after, ...flags) {
  using dir = scratch();
  const files = [before, after].map((contract, index) =>
    dir.write(`${index}.json`, { protocol_version: "2025-11-25", ...contract })
  );
  return await cli(["diff", ...files, ...flags], { flags: ["--allow-read"] });
}

Deno.test("diff lists the gravest changes first, with both values", async () => {
  const { code, stdout } = await diff({ tools: [greet(1)] }, {
    tools: [{ name: "add" }, greet(3, "Hi.")],
  });
  assert.equal(code, 1);
  assert.equal(
    stdout,
    `\
✗ breaking    tool greet: inputSchema.properties.name.minLength was narrowed
              - 1
              + 3
  compatible  tool add was added
              + {"name":"add"}
  wording     tool greet: description changed
              - "Says hello."
              + "Hi."

Context cost: about 33 tokens, now 35 (+2; add +4, greet -2).
3 changes: 1 breaking, 1 compatible, 1 wording. 1 fails at --drift schema.
`,
  );
});

Deno.test("the exit code and the JSON of diff follow --drift", async () => {
  const [before, widened] = [{ tools: [greet(3)] }, { tools: [greet(1)] }];
  assert.equal((await diff(before, widened, "--drift", "breaking")).code, 0);
  const { code, stdout } = await diff(before, widened, "--json");
  const { ok, summary, changes } = JSON.parse(stdout);
  assert.deepEqual([code, ok, changes[0].before, changes[0].after], [1, false, 3, 1]);
  assert.deepEqual(summary, { breaking: 0, compatible: 1, wording: 0, failing: 1 });
});

Deno.test("long texts are shown from where they part", async () => {
  const long = (word) => ({ tools: [greet(1, `${"same ".repeat(100)}${word}`)] });
  const { code, stdout } = await diff(long("before"), long("after"), "--drift", "all");
  assert.equal(code, 1);
  assert.match(stdout, /- ….*before"\n.*\+ ….*after"\n/);
});

Deno.test("server text stays inside its code span in Markdown", async () => {
  const name = "`` <img> | \\| @all\n# x\x1b[2J";
  const { stdout } = await diff({ tools: [{ name }] }, { server_info: { name } }, "--markdown");
  const rows = stdout.split("\n").filter((line) => line.startsWith("|"));
  assert.equal(rows.length, 3);
  assert.equal(rows[2].split(/(?<!\\)\|/).length, rows[0].split("|").length);
  assert.doesNotMatch(rows[2], /\\\\\|/);
  assert.doesNotMatch(stdout.replace(/(`+)(?!`).*?(?<!`)\1(?!`)/g, ""), /<img|@all|# x/);
  assert.ok(!stdout.includes("\x1b"));
});

Deno.test("what only one of two revisions can say is no change", async () => {
  const { code, stdout } = await diff(
    {
      capabilities: { tasks: {}, logging: {} },
      tools: [{ ...greet(1), execution: { taskSupport: "optional" } }],
    },
    { protocol_version: "2026-07-28", capabilities: { extensions: {} }, tools: [greet(1)] },
    "--drift=all",
  );
  assert.equal(code, 0);
  assert.match(stdout, /^No changes\. The protocol revisions differ/);
});

Deno.test("diff meets a live server in the snapshot's revision, or else in its own", async () => {
  using dir = scratch();
  await using both = demoHttp("both");
  await using modern = demoHttp("modern");
  const stored = JSON.parse(
    (await cli(["inspect", "--json", "--protocol-version=legacy", ...both.target])).stdout,
  );
  stored.prompts.push({ name: "gone" });
  const file = dir.write("old.json", stored);
  for (const [server, version] of [[both, "2025-11-25"], [modern, "2026-07-28"]]) {
    const { versions, changes } = JSON.parse(
      (await cli(["diff", file, "--json", ...server.target])).stdout,
    );
    assert.equal(versions.after, version);
    assert.deepEqual(changes.map((change) => change.place), ["prompt gone"]);
  }
});

Deno.test("diff needs exactly two sides, both whole", async () => {
  assert.equal((await cli(["diff", "only.json"])).code, 2);
  assert.equal((await diff({}, {}, "--url", "http://127.0.0.1:1/mcp")).code, 2);
  assert.equal((await diff({}, { partial: { tools: "it failed" } })).code, 4);
});

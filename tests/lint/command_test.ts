import assert from "node:assert/strict";
import { cli, projectPath, scratch } from "../support/cli.ts";
import { readOnlyTool } from "../support/fault_server/contract.ts";
import { faultServer } from "../support/fault_server/server.ts";
import { contract, tool, toolWith } from "./listings.ts";

const BARE_ARRAY = tool({ tags: { type: "array" } });

async function lintFile(tools, ...flags) {
  using files = scratch();
  return await cli(["lint", "--from-snapshot", files.write("s.json", contract(tools)), ...flags]);
}

Deno.test("lint says what is wrong, where, for whom, and what to change", async () => {
  const { code, stdout } = await lintFile([BARE_ARRAY]);
  assert.equal(code, 0);
  const finding = `warning array-items
  get_item: inputSchema.properties.tags.items
    the array has no "items"
    refused by openai, vscode
    fix: add "items"; {} allows anything
  source: `;
  assert.ok(stdout.includes(finding), stdout);
  assert.match(stdout, /^vscode +VS Code +refuses the server, because of get_item$/m);
  assert.match(stdout, /^cursor +Cursor +works$/m);
  assert.match(
    stdout,
    /^Context cost: about 30 tokens\.\nHeaviest: get_item 30\.\nEstimated from/m,
  );
});

Deno.test("lint of a live server calls no tool, and --host makes its JSON a failure", async () => {
  const publish = { "tools.+": readOnlyTool("get_tags", { tags: { type: "array" } }) };
  await using server = faultServer("modern", { publish });
  const { code, stdout } = await cli(["lint", ...server.target, "--host", "vscode", "--json"]);
  const { format, ok, findings } = JSON.parse(stdout);
  assert.deepEqual([code, format, ok], [1, "mcp2postman/lint@1", false]);
  assert.deepEqual(findings.filter((it) => it.level === "failure").map((it) => it.tool), [
    "get_tags",
  ]);
  assert.deepEqual(server.called, []);
});

Deno.test("server text stays text in a terminal and in Markdown", async () => {
  const text = "a|`<b>\n# \x1b[2J";
  const tools = [{ ...tool({ [text]: { type: text } }), name: text }];
  const { stdout: plain } = await lintFile(tools);
  assert.ok(!plain.includes("\x1b") && !/^# /m.test(plain), plain);
  const { stdout: markdown } = await lintFile(tools, "--markdown");
  assert.ok(markdown.includes("``a\\|`<b> # \\u001b[2J``"), markdown);
  assert.doesNotMatch(markdown.replace(/(`+).*?(?<!`)\1(?!`)/g, ""), /<b>|u001b/);
});

Deno.test("a long lint is cut in a terminal, fits a comment, and is whole in JSON", async () => {
  const tools = Array.from({ length: 900 }, (_, index) => toolWith({ name: `a.${index}` }));
  assert.match((await lintFile(tools)).stdout, /and 890 more, which --json lists/);
  const { stdout } = await lintFile(tools, "--markdown");
  assert.ok(stdout.length < 65_536 && /And \d+ more findings/.test(stdout));
  assert.equal(JSON.parse((await lintFile(tools, "--json")).stdout).summary.warning, 900);
});

Deno.test("an unknown host and two formats are usage errors", async () => {
  const { code, stderr } = await lintFile([], "--host", "vs-code");
  assert.equal(code, 2);
  assert.match(stderr, /Did you mean "vscode"/);
  assert.equal((await lintFile([], "--json", "--markdown")).code, 2);
});

Deno.test("the demo server has no finding", async () => {
  const server = [Deno.execPath(), "run", "-A", projectPath("examples/demo_server.ts"), "--stdio"];
  const { code, stdout } = await cli(["lint", "--json", "--allow-stdio", "--", ...server]);
  const { tools, findings } = JSON.parse(stdout);
  assert.deepEqual([code, findings], [0, []]);
  assert.ok(tools > 0);
});

Deno.test("generate warns once for each rule, and keeps the rules out of the script", async () => {
  using files = scratch();
  const tools = [BARE_ARRAY, { ...BARE_ARRAY, name: "get_more" }];
  const snapshot = files.write("s.json", contract(tools));
  const flags = ["--from-snapshot", snapshot, "-o", "c.json", "--base-url", "http://127.0.0.1/mcp"];
  const { code, stderr } = await cli(["generate", ...flags], { cwd: files.path });
  assert.equal(code, 0);
  assert.deepEqual(stderr.match(/^warning: .*/gm), [
    'warning: tool get_item, inputSchema.properties.tags.items: the array has no "items" ' +
    '(refused by openai, vscode); add "items"; {} allows anything (and 1 more like it).',
  ]);
  assert.doesNotMatch(JSON.stringify(files.json("c.json").event), /vscode/);
});

import assert from "node:assert/strict";
import { cli, projectPath, scratch } from "../support/cli.ts";
import { catalogOf, httpServer, runTest, TOOLS_ONLY } from "../runner/servers.ts";

const HOSTILE =
  `<script>alert(1)</script> ]]> & " ' $(touch owned) \x1b[2J \0 \ud800 \uffff \u202e`;
const TOKEN = "tok-4f9a81c27be03d56";

/** Runs `test` with both reports against a server that is hostile in every field it controls. */
async function hostileRun() {
  using dir = scratch();
  const catalog = catalogOf(HOSTILE, `${HOSTILE}2`, "fine", "write");
  catalog.info.name = HOSTILE;
  const text = `${HOSTILE} ${TOKEN}`;
  catalog.tools[0].call = () => ({ content: [{ type: "text", text }], isError: true });
  // One needs values, and the other, which takes none, fails.
  catalog.tools[1].call = catalog.tools[0].call;
  catalog.tools[1].definition.inputSchema = { type: "object" };
  await using server = httpServer(catalog);
  const { stdout, stderr } = await cli([
    ...[
      "test",
      "--url",
      `${server.url}?key=${TOKEN}`,
      "-H",
      `Authorization: Bearer ${TOKEN}`,
      ...TOOLS_ONLY,
    ],
    ...[
      "--report-junit=r.xml",
      "--report-html=r.html",
      "--report-markdown=r.md",
      "--report-github=r.txt",
      "--values-out=v.json",
    ],
  ], { cwd: dir.path });
  return {
    stdout,
    stderr,
    xml: dir.read("r.xml"),
    html: dir.read("r.html"),
    markdown: dir.read("r.md"),
    annotations: dir.read("r.txt"),
    values: dir.read("v.json"),
  };
}

Deno.test("hostile text and secrets get through no output", async (t) => {
  const outputs = await hostileRun();
  const { xml, html, stdout } = outputs;

  await t.step("none holds a secret or a control character", () => {
    for (const [name, text] of Object.entries(outputs)) {
      assert.ok(!text.includes(TOKEN), name);
      assert.doesNotMatch(text.replaceAll("\n", ""), /[\p{Cc}\u202e]/u, name);
    }
  });
  await t.step("the XML is well formed", () => {
    const chars = String.raw`(?:[^<>&"\uffff]|&(?:amp|lt|gt|quot|#39);)*`;
    const token = new RegExp(String.raw`<(/?)([\w-]+)(?: \w+="${chars}")*(/?)>${chars}`, "gy");
    const body = xml.slice(xml.indexOf("<testsuites"));
    const open = [];
    let length = 0;
    for (const [whole, closes, name, empty] of body.matchAll(token)) {
      length += whole.length;
      if (closes) assert.equal(open.pop(), name);
      else if (!empty) open.push(name);
    }
    assert.deepEqual([length, open], [body.length, []]);
  });
  await t.step("JUnit counts as the summary does, and a skip is no pass", () => {
    const [, failed, skipped, cases] = /(\d+) failed, .* (\d+) skipped \((\d+) cases/.exec(stdout);
    assert.match(
      xml,
      new RegExp(
        `<testsuites .* tests="${cases}" failures="${failed}" errors="0" skipped="${skipped}"`,
      ),
    );
    assert.equal(xml.match(/<skipped /g).length, Number(skipped));
    assert.equal(xml.match(/<failure /g).length, Number(failed));
  });
  await t.step("Markdown has the server's text only as code", () => {
    assert.match(outputs.markdown, /<script>/);
    assert.doesNotMatch(outputs.markdown.replace(/^ {4}.*|(`+).*?\1/gm, ""), /script|touch/);
  });
  await t.step("the page has no script, loads nothing, and opens with the tools", () => {
    assert.doesNotMatch(html, /<script|<link|<img|src=|url\(|href="[^#]/);
    assert.match(
      html,
      /<h1>&lt;script&gt;.*<h2>Tools.*<h2>Failures.*<h2>Needs values.*<h2>All cases/s,
    );
  });
});

Deno.test("one cause in many tools is shown once, with a count, examples and a command", async () => {
  const catalog = catalogOf("get_a", "get_b", "get_c", "write");
  for (const tool of catalog.tools) tool.call = () => ({ content: [{ type: "text", text: "ok" }] });
  await using server = httpServer(catalog);
  const { code, stdout } = await cli(["test", ...server.target, ...TOOLS_ONLY]);
  assert.equal(code, 1);
  assert.equal(stdout.match(/✗/g).length, 2, stdout);
  assert.match(stdout, /^✗ get_a - missing .*\(in 3 tools\)\n.*\[call.rejected]\n/);
  assert.match(stdout, /also +get_b .*\n +get_c .*\n +\$ mcp2postman tools call get_a --args '?{}/);
  assert.match(stdout, /\n3 of 4 tools answered; 1 switched off\n\d+ passed, 6 failed/);
});

Deno.test(
  "each command sends its case's request again",
  { ignore: Deno.build.os === "windows" },
  async () => {
    using dir = scratch();
    const name = "it's $(touch owned)";
    const catalog = catalogOf(name);
    catalog.tools[0].call = () => ({ content: [] });
    const calls = [];
    await using server = httpServer(catalog, ({ method, id, params }, answer) => {
      if (method === "tools/call") calls.push([params.name, params.arguments]);
      return method === "ping" ? Response.json({ jsonrpc: "2.0", id, result: 1 }) : answer();
    });
    const failures = (await runTest(...server.target, ...TOOLS_ONLY)).cases.filter((it) =>
      it.verdict === "fail"
    );
    const invalidCalls = calls.splice(0).slice(1);
    assert.equal(failures.length, 3);

    const define = 'deno=$0 main=$1; mcp2postman() { "$deno" run -A "$main" "$@"; }';
    const outputs = [];
    for (const { reproduce } of failures) {
      const args = ["-c", `${define}; ${reproduce}`, Deno.execPath(), projectPath("main.ts")];
      const { stdout } = await new Deno.Command("sh", { args, cwd: dir.path }).output();
      outputs.push(new TextDecoder().decode(stdout));
    }
    assert.match(outputs[0], /✗ ping\n.*0 passed, 1 failed/s);
    assert.deepEqual(calls, invalidCalls);
    assert.deepEqual([...Deno.readDirSync(dir.path)], []);
  },
);

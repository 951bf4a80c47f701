import assert from "node:assert/strict";
import { columns } from "../../src/cli/output/layout.ts";
import { shellQuote } from "../../src/common/shell.ts";
import { cli, projectPath, scratch, spawnCli } from "../support/cli.ts";
import { demoHttp } from "../support/servers.ts";
import { hasProgram } from "./programs.ts";
import { mock, mockTool, Refusal, textResult } from "./mock.ts";

const HOSTILE = 'a\x1b]0;title\x07\x1b[2J\u009b1m\r\u202e"{{x}}"<b>\n__proto__';
// deno-lint-ignore no-control-regex
const STEERING = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]/;

function hostileServer() {
  const named = { name: HOSTILE, title: HOSTILE, description: HOSTILE, mimeType: HOSTILE };
  const inputSchema = { properties: { [HOSTILE]: { enum: [HOSTILE] } }, required: [HOSTILE] };
  const text = { type: "text", text: HOSTILE };
  return mock({
    "server/discover": {
      supportedVersions: ["2026-07-28", HOSTILE],
      capabilities: { tools: {}, resources: {}, prompts: {}, [HOSTILE]: {} },
      instructions: HOSTILE,
      _meta: { "io.modelcontextprotocol/serverInfo": { ...named, version: HOSTILE } },
    },
    "tools/list": { tools: [{ ...named, inputSchema }, { name: "t" }] },
    "tools/call": { content: [text, { type: "image", data: "", ...named }, { type: HOSTILE }] },
    "resources/list": { resources: [{ ...named, uri: HOSTILE }] },
    "resources/templates/list": { resourceTemplates: [{ ...named, uriTemplate: HOSTILE }] },
    "resources/read": ({ uri }) =>
      uri === "bad" ? new Refusal(1, HOSTILE) : { contents: [{ uri: HOSTILE, text: HOSTILE }] },
    "prompts/list": { prompts: [{ ...named, arguments: [named] }, { name: "p" }] },
    "prompts/get": { description: HOSTILE, messages: [{ role: HOSTILE, content: text }] },
  });
}

const LISTS = [
  "inspect",
  "tools list",
  "resources list",
  "resources templates list",
  "prompts list",
];
const CONTENTS = ["tools call t", "resources read r", "prompts get p"];

/** What a command shows on a terminal, which util-linux's `script` provides. */
async function onTerminal(args: string[], env: Record<string, string>) {
  const line = [Deno.execPath(), "run", "-qA", projectPath("main.ts"), ...args].map(shellQuote);
  const { NO_COLOR: _, ...inherited } = Deno.env.toObject();
  const { stdout } = await new Deno.Command("script", {
    args: ["-qc", line.join(" "), "/dev/null"],
    clearEnv: true,
    env: { ...inherited, ...env },
    stdin: "null",
  }).output();
  return new TextDecoder().decode(stdout).replaceAll("\r\n", "\n");
}
const noTerminal = { ignore: Deno.build.os !== "linux" || !hasProgram("script") };

Deno.test("in a pipe, lists and errors are harmless and content is verbatim", async () => {
  await using server = hostileServer();
  const run = (args: string[]) => cli([...args, "--debug", ...server.target]);
  const harmless = [...LISTS, "resources read bad"].map((line) => line.split(" "));
  await Promise.all([...harmless, ["tools", "call", HOSTILE]].map(async (args) => {
    const { stdout, stderr } = await run(args);
    assert.match(stdout + stderr, /\\u001b\[2J/);
    assert.doesNotMatch(stdout + stderr, STEERING);
    assert.doesNotMatch(args[0] === "inspect" ? "" : stdout, /^__proto__/m);
  }));
  await Promise.all(CONTENTS.map(async (line) => {
    const { stdout, stderr } = await run(line.split(" "));
    assert.ok(stdout.includes(HOSTILE), line);
    assert.doesNotMatch(stderr, STEERING);
  }));
});

Deno.test("on a terminal, no text from a server can steer it", noTerminal, async () => {
  await using server = hostileServer();
  await Promise.all([...CONTENTS, "tools call t --json", "inspect --json"].map(async (line) => {
    const screen = await onTerminal([...line.split(" "), ...server.target], { NO_COLOR: "1" });
    assert.match(screen, /\\u001b\[2J/);
    assert.doesNotMatch(screen, STEERING);
  }));
});

Deno.test("colour shows on a terminal only, and not with NO_COLOR", noTerminal, async () => {
  await using server = demoHttp();
  const args = ["tools", "list", ...server.target];
  assert.ok((await onTerminal(args, {})).includes("\x1b[36madd(a*, b*)\x1b[0m"));
  assert.match(await onTerminal(args, { NO_COLOR: "1" }), /^add\(a\*, b\*\) /);
  assert.match((await cli(args)).stdout, /^add\(a\*, b\*\) /);
});

Deno.test("columns line up around wide characters and one very long cell", () => {
  const long = "x".repeat(60);
  assert.deepEqual(
    columns([["天気", "a"], ["e\u0301", "b"], [long, "c"], ["last", ""]]),
    ["天気  a", "e\u0301     b", `${long}  c`, "last"],
  );
});

Deno.test("large integers survive both ways", async () => {
  const big = "18446744073709551615";
  const raw = (JSON as unknown as { rawJSON(text: string): unknown }).rawJSON(big);
  const schema = { properties: { id: { type: "integer", maximum: raw } } };
  await using server = mockTool({ content: [], structuredContent: { id: raw } }, schema);
  const outputs = await Promise.all([
    ["tools", "call", "t", "--arg", `id=${big}`],
    ["tools", "call", "t", "--args", `{"id":${big}}`, "--json"],
    ["tools", "list", "--json"],
  ].map((args) => cli([...args, ...server.target])));
  for (const { stdout } of outputs) assert.ok(stdout.includes(`: ${big}\n`), stdout);
  assert.deepEqual(server.calls().map(({ body }) => body.includes(`"id":${big}}`)), [true, true]);
});

Deno.test("megabytes through a pipe arrive whole, and a closed pipe is quiet", async () => {
  const text = "päragraph 🙂\n".repeat(300_000);
  await using server = mockTool(({ arguments: given }) => textResult(Object(given).text ?? text));
  const call = ["tools", "call", "t", ...server.target];
  const echoed = await cli([...call, "--args", "-"], { stdin: JSON.stringify({ text }) });
  assert.ok(echoed.stdout === text, echoed.stderr);
  assert.ok(JSON.parse((await cli([...call, "--json"])).stdout).content[0].text === text);

  const child = spawnCli(call);
  await Promise.all([child.stdout.cancel(), child.stdin.close()]);
  assert.deepEqual([await new Response(child.stderr).text(), (await child.status).code], ["", 0]);
});

Deno.test("secrets that a server quotes in a complaint are hidden, in every output", async () => {
  const quoted = (request: Request) =>
    `${request.headers.get("authorization")} ${request.headers.get("x-team")} ${request.url}`;
  await using server = mock({
    "tools/list": { tools: [{ name: "t" }] },
    "tools/call": (_params, request) => ({ ...textResult(quoted(request)), isError: true }),
    "resources/read": (_params, request) => new Refusal(1, quoted(request), [quoted(request)]),
  });
  const target = ["--url", `${server.url}?key=query-secret`, "--debug"];
  target.push("-H", "Authorization: Bearer token-secret", "-H", "X-Team: team-secret");
  const lines = ["tools call t", "resources read r"].flatMap((line) => [line, `${line} --json`]);
  await Promise.all(lines.map(async (line) => {
    const { stdout, stderr } = await cli([...line.split(" "), ...target]);
    assert.match(stdout + stderr, /\[redacted\]/);
    assert.match(stderr, /^debug: /m);
    assert.doesNotMatch(stdout + stderr, /-secret/);
  }));
});

Deno.test("each kind of content has its own line, and structured content is not lost", async () => {
  await using server = mockTool({
    content: [
      { type: "audio", data: btoa("12345"), mimeType: "audio/wav" },
      { type: "resource_link", uri: "file:///a", name: "a" },
      { type: "resource", resource: { uri: "file:///b", text: "inside" } },
    ],
    structuredContent: { n: 1 },
  });
  assert.deepEqual((await cli(["tools", "call", "t", ...server.target])).stdout.split("\n"), [
    "[audio: audio/wav, 5 bytes]",
    "[resource link: file:///a, a]",
    "[resource: file:///b]",
    "inside",
    ...["{", '  "n": 1', "}", ""],
  ]);
});

Deno.test("inspect shows a saved snapshot as it shows the live server", async () => {
  await using server = demoHttp();
  using folder = scratch();
  const saved = folder.write("s.json", (await cli(["inspect", "--json", ...server.target])).stdout);
  const live = await cli(["inspect", ...server.target]);
  assert.match(
    live.stdout,
    /\nTools \(\d+\):\n- add\(a\*, b\*\)\n- greet\(name\*, language, excited\)/,
  );
  assert.equal((await cli(["inspect", "--from-snapshot", saved])).stdout, live.stdout);
});

import assert from "node:assert/strict";
import { parseCommandLine } from "../../src/cli/usage/parse.ts";
import { serversOf } from "../../src/cli/invocation.ts";
import { Secrets } from "../../src/common/secrets.ts";
import { settingsOf } from "../../src/project/settings/settings.ts";
import { catalogOf, httpServer } from "../runner/servers.ts";
import { cli, projectPath, scratch } from "../support/cli.ts";

const SMALL = "no-protocol-tests: true\nno-resources: true\nno-prompts: true\n";

/** The settings of each server, for a command line that names this project file. */
async function settingsFor(text: string, ...args: string[]) {
  using dir = scratch();
  const request = parseCommandLine([...args, "--project", dir.write("p/mcp2postman.yaml", text)]);
  const warnings = [];
  const log = { warn: (it) => warnings.push(it) };
  const invocation = {
    ...request,
    settings: settingsOf(request.given),
    secrets: new Secrets(),
    log,
  };
  const servers = await serversOf(invocation);
  return servers.map(({ settings }) => ({
    ...JSON.parse(JSON.stringify(settings).replaceAll(dir.path, "")),
    warnings,
  }));
}

Deno.test("flags lie over the file, even at their default, and its paths start at its folder", async () => {
  const text = `
url: http://a/mcp
concurrency: 9
timeout: 5
allow-writes: true
strict: true
baseline: ../known.json
include-tool: [a, b]
exclude-tool: c
header: { X-One: 1, X-Two: "{{two}}" }
env:
  - PASSED_ON
  - ID: 007
`;
  const flags =
    "--concurrency 4 --timeout-request 7 --allow-writes=false --include-tool z -H X-One:flag";
  const [it] = await settingsFor(text, "test", ...flags.split(" "));
  assert.deepEqual(
    [it.concurrency, it.timeout, it["timeout-request"], it["allow-writes"], it.strict, it.baseline],
    [4, undefined, 7, false, true, "/known.json"],
  );
  assert.deepEqual(
    [it["include-tool"], it["exclude-tool"], it.header, it.env],
    [["z"], ["c"], ["X-One:flag", "X-Two:{{two}}"], ["PASSED_ON", "ID=007"]],
  );
  assert.deepEqual(
    await settingsFor(`\ufeff${text.replaceAll("\n", "\r\n")}`, "test", ...flags.split(" ")),
    [it],
  );
});

Deno.test("a server has the top level's keys and its own, and none of another server", async () => {
  const text = `
strict: true
servers:
  dev: { url: "http://dev", allow-writes: true, header: "Authorization: Bearer abc123" }
  prod: { config: .mcp.json, server: shop, strict: false, from-snapshot: s.json }
`;
  const [dev, prod] = await settingsFor(text, "test");
  assert.deepEqual([dev.strict, dev["allow-writes"], dev.header.length], [true, true, 1]);
  assert.deepEqual([prod.strict, prod["allow-writes"], prod.header], [false, false, []]);
  assert.match(dev.warnings.join(), /holds the value of Authorization/);
  const [chosen, other] = await settingsFor(text, "inspect", "--server=prod");
  assert.deepEqual([chosen.server, chosen["from-snapshot"], other], ["shop", undefined, undefined]);
});

Deno.test("--base-url does not turn a project that may write to another server", async () => {
  const moved = (text) => settingsFor(text, "generate", "--base-url=http://b");
  await assert.rejects(moved("url: http://a\nallow-writes: true"), /another server/);
  assert.equal((await moved("url: http://a"))[0]["base-url"], "http://b");
  assert.equal((await moved("stdio: a\nallow-writes: true"))[0]["allow-writes"], true);
});

Deno.test("each mistake in a project file is named with its line, and what to write", async () => {
  const two = "servers:\n  a: { url: x }\n  b: { url: y }\n";
  for (
    const [text, expected, ...flags] of [
      [
        "url: x\nallowWrites: true",
        /yaml.* 2\b.*no key "allowWrites".*Did you mean "allow-writes"/,
      ],
      ["servers:\n  a:\n    ulr: x", /yaml.* 3\b.*Did you mean "url"/],
      ["url: x\ndrift: shema", /yaml.* 2\b.*Did you mean "schema"/],
      ["url: x\nconcurrency: 0", /yaml.* 2\b.*from 1 to 256/],
      ["url: x\nstrict: yes", /yaml.* 2\b.*true or false/],
      ["url: x\nbaseline: [a, b]", /yaml.* 2\b.*must be text/],
      ["url: x\nupdate-baseline: true", /on the command line/],
      ["stdio: [node, server.js]", /must be text.*one line/],
      ["url: x\nheader: { Authorization: 'Bearer ${TOKEN}' }", /yaml.* 2\b.*Write \{\{NAME/],
      ["url: {{base}}", /without quotes/],
      ["url: x\nstdio: y", /yaml.* 2\b.*two targets/],
      ["url: x\nstrict:", /"strict" has no value/],
      ["url: x\nheader:\n  X-Key:", /yaml.* 3\b.*"header" has no value/],
      ["", /no server is named/],
      ["- url: x", /must be an object/],
      [`${two}url: z`, /yaml.* 4\b.*belongs to one server/],
      [`${two}baseline: b.json`, /belongs to one server/],
      ["servers:\n  a: { url: x, report-html: r }", /covers all servers/],
      [two, /no server "c".*NAME: a, b|Did you mean/, "--server=c"],
      [two, /--header is for one server/, "-HAuthorization:x"],
      ["url: x", /another target/, "--url=y"],
    ]
  ) {
    const error = await settingsFor(text, "test", ...flags).catch((it) => it);
    assert.equal(error.kind, "usage", text);
    assert.match(`${error.message} ${error.hint}`.replace(/:(\d+):\d+/, " $1"), expected);
  }
});

Deno.test("a project's headers and its leave to write never reach a server that a flag names", async () => {
  using dir = scratch();
  const keys = new Set();
  await using server = httpServer(catalogOf("read", "write"), ({ headers }, answer) => {
    keys.add(headers.get("x-key"));
    return answer();
  });
  dir.write(
    "mcp2postman.yaml",
    `url: ${server.url}\nallow-writes: true\nheader: "X-Key: {{key}}"\n${SMALL}`,
  );
  const run = (...args) => cli(["test", "--env-var=key=k1", ...args], { cwd: dir.path });
  assert.match((await run(...server.target)).stdout, /1 of 2 tools answered; 1 switched off/);
  assert.deepEqual([[...keys], server.seen.includes("write")], [[null], false]);
  const own = await run();
  assert.match(own.stderr, /Using mcp2postman.yaml/);
  assert.deepEqual([keys.has("k1"), server.seen.includes("write")], [true, true]);
});

Deno.test("several servers are tested in turn with one report, though one of them is down", async () => {
  using dir = scratch();
  await using http = httpServer(catalogOf("read", "write"));
  const stdio = `"${Deno.execPath()}" run -A --no-config "${
    projectPath("tests/runner/stdio_server.ts")
  }" . read`;
  dir.write(
    "p/project.yaml",
    `${SMALL}report-junit: out/r.xml
servers:
  down: { stdio: no-such-program }
  local: { stdio: '${stdio}', inherit-env: true }
  web: { url: "${http.url}", min-coverage: 51 }
`,
  );
  const run = (...args) => cli([...args, "--project=p/project.yaml"], { cwd: dir.path });
  const { code, stdout } = await run("test", "--json");
  const { servers, cases, ok } = JSON.parse(stdout);
  assert.deepEqual([code, ok, [...new Set(cases.map((it) => it.server))]], [1, false, [
    "local",
    "web",
  ]]);
  assert.deepEqual(
    servers.map(({ name, ok, complete }) => [name, ok, complete]),
    [["down", false, false], ["local", true, true], ["web", false, true]],
  );
  assert.match(servers[2].problems[0], /^50% .*--min-coverage/);
  assert.match(dir.read("p/out/r.xml"), /"down: run".*"local: tool read".*"web: tool read"/s);
  // The server ran in the file's folder.
  assert.deepEqual([...Deno.readDirSync(dir.path)].map(({ name }) => name), ["p"]);
  assert.match((await run("tools", "list")).stderr, /takes one server.*\n.*down, local, web/);
});

Deno.test("a mistake in a project file does not leave its earlier report in place", async () => {
  using dir = scratch();
  dir.write("r.xml", "green");
  dir.write("mcp2postman.yaml", "ulr: x\nreport-junit: r.xml");
  assert.equal((await cli(["test"], { cwd: dir.path })).code, 2);
  assert.match(dir.read("r.xml"), /<error message="mcp2postman.yaml.*no key/);
});

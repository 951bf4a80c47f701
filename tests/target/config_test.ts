import assert from "node:assert/strict";
import { sep } from "node:path";
import { Secrets } from "../../src/common/secrets.ts";
import { splitCommand } from "../../src/target/command.ts";
import { readConfig } from "../../src/target/config.ts";
import { textOf } from "../../src/target/expansion.ts";
import { cli, scratch } from "../support/cli.ts";
import { fc } from "../support/fast_check.ts";
import { demoHttp } from "../support/servers.ts";
import { exported, refusal, resolved, savedOnWindows } from "./helpers.ts";

const URL = "https://example.com/mcp";

/** The target of a config file, with CONFIG_TOKEN set. `dir` is where the file was. */
async function configured(name, content, ...flags) {
  using dir = scratch();
  using _ = exported({ CONFIG_TOKEN: "top secret", CONFIG_EMPTY: "" });
  dir.write(".env", "# keys\nexport A=file # note\nB=\"two\\nlines\"\nC='$x #y'\nGONE=1\n");
  return { ...await resolved("--config", dir.write(name, content), ...flags), dir };
}

async function refused(content, pattern, ...flags) {
  using dir = scratch();
  return await refusal(["--config", dir.write("mcp.json", content), ...flags], pattern);
}

Deno.test("Claude: every type, ${V} and ${V:-default}", async () => {
  for (const type of ["http", "streamable-http", "sse"]) {
    const url = "${CONFIG_UNSET:-https://example.com}/${CONFIG_EMPTY:-mcp}";
    const headers = { Authorization: "Bearer ${CONFIG_TOKEN}" };
    const target = await configured(".mcp.json", { mcpServers: { a: { type, url, headers } } });
    assert.deepEqual([target.kind, target.url, target.shownUrl], ["http", URL, URL]);
    assert.deepEqual(target.headers, { Authorization: "Bearer top secret" });
    assert.deepEqual(target.config, { file: target.dir.file(".mcp.json"), server: "a" });
  }
  const a = { type: "stdio", command: "node", args: ["a.js", "${CONFIG_TOKEN}"], cwd: "sub" };
  const target = await configured("conf/claude_desktop_config.json", { mcpServers: { a } });
  assert.deepEqual(target.args, ["a.js", "top secret"]);
  assert.deepEqual(target.shownWords, ["node", "a.js", undefined]);
  assert.equal(target.cwd, target.dir.file("conf/sub"));
  assert.equal(target.redact("top secret"), "[redacted]");
});

Deno.test("Claude Code: the current project's server wins, and namesakes stay reachable", async () => {
  const serving = (name, command) => ({ mcpServers: { [name]: { command } } });
  const projects = { "/other": serving("a", "other"), "/third": serving("b", "third"), "/no": {} };
  const commandOf = async (file, name) =>
    (await configured(".claude.json", file, "--server", name)).command;
  const file = { ...serving("a", "user"), projects };
  assert.equal(await commandOf(file, "a"), "user");
  assert.equal(await commandOf(file, "b"), "third");
  assert.equal(await commandOf(file, "a@/other"), "other");
  projects[Deno.cwd()] = serving("a", "here");
  assert.equal(await commandOf(file, "a"), "here");
});

Deno.test("Cursor: envFile, ${env:V} and the folders, which are no secrets", async () => {
  const a = {
    command: "node",
    args: ["${workspaceFolder}${/}a.js", "${userHome}"],
    envFile: ".env",
    env: { A: "${env:CONFIG_TOKEN}" },
  };
  const { args, env, dir, redact } = await configured(".cursor/mcp.json", { mcpServers: { a } });
  assert.deepEqual(args, [`${dir.path}${sep}a.js`, Deno.env.get("HOME")]);
  assert.deepEqual(env, { A: "top secret", B: "two\nlines", C: "$x #y", GONE: "1" });
  assert.equal(redact(dir.path), dir.path);
});

Deno.test("VS Code: inputs, numbers and null, in mcp.json and in older settings", async () => {
  const env = { KEY: "${input:key}", PORT: 8080, GONE: null, ZONE: "${input:zone}" };
  const servers = { a: { command: "node", env, envFile: "${workspaceFolder}/.env" } };
  const inputs = [{ id: "key", password: true }, { id: "zone", default: "eu" }];
  for (
    const [name, file] of [
      ["mcp.json", { servers, inputs }],
      ["settings.json", { mcp: { servers, inputs } }],
      ["settings.json", { "mcp.servers": servers, "mcp.inputs": inputs }],
    ]
  ) {
    const flags = ["--input", "key=typed", "--input", "zone=us"];
    const target = await configured(`.vscode/${name}`, file, ...flags);
    const { KEY, PORT, GONE, ZONE } = target.env;
    assert.deepEqual([KEY, PORT, GONE, ZONE], ["typed", "8080", undefined, "us"]);
    assert.equal(target.cwd, target.dir.path);
    assert.equal(target.redact("typed"), "[redacted]");
  }
});

Deno.test("an input is asked for once, hidden when it is a password", async () => {
  using dir = scratch();
  const path = dir.write("mcp.json", {
    inputs: [{ id: "k", description: "Key", password: true }, { id: "z", default: "eu" }],
    servers: { a: { url: "${input:k} ${input:k} ${input:z}" } },
  });
  const asked = [];
  const server = await readConfig(path, undefined, {
    secrets: new Secrets(),
    inputs: {},
    ask: (question) => asked.push(question) === 1 ? "typed" : "",
    resolveLiteral: (text) => [{ text }],
  });
  assert.equal(textOf(server.url()), "typed typed eu");
  assert.deepEqual(asked, [{ text: "Key", hidden: true }, { text: "z [eu]", hidden: false }]);
});

Deno.test("without a terminal, an input names the flag that supplies it", async () => {
  using dir = scratch();
  const file = dir.write("mcp.json", { servers: { a: { url: "${input:address}" } } });
  const { code, stderr } = await cli(["inspect", "--config", file]);
  assert.equal(code, 2);
  assert.match(stderr, /line 4, column 14: .*no terminal.*--input "address=VALUE"/s);
});

Deno.test("Windsurf: serverUrl, with a variable that is never shown", async () => {
  const a = { serverUrl: "https://example.com/${env:CONFIG_TOKEN}/mcp" };
  const target = await configured("mcp_config.json", { mcpServers: { a } });
  assert.equal(target.url, "https://example.com/top secret/mcp");
  assert.equal(target.shownUrl, "https://example.com/{{url_config_token}}/mcp");
});

Deno.test("Gemini CLI: httpUrl, and $V without braces", async () => {
  const a = { httpUrl: URL, url: "https://example.com/sse", headers: { K: "$CONFIG_TOKEN" } };
  const http = await configured("any.json", { mcpServers: { a } });
  assert.deepEqual([http.url, http.headers], [URL, { K: "top secret" }]);
  const b = { command: "node", env: { A: "$CONFIG_TOKEN", B: "${CONFIG_TOKEN}" } };
  const file = { mcp: { allowed: ["b"] }, mcpServers: { b } };
  const stdio = await configured(".gemini/settings.json", file);
  assert.deepEqual(stdio.env, { A: "top secret", B: "top secret" });
});

Deno.test("a $ in another client's file is only a character", async () => {
  const env = { A: "pa$CONFIG_TOKEN", B: "$$x${1}{env:y}", C: "$CONFIG_TOKEN" };
  const target = await configured("mcp.json", { mcpServers: { a: { command: "node", env } } });
  assert.deepEqual(target.env, env);
  assert.equal(target.told.length, 1);
  assert.match(target.told[0], /\$CONFIG_TOKEN is taken literally/);
});

Deno.test("Cline: streamableHttp, and a disabled server only when it is named", async () => {
  const off = { command: "node", disabled: true };
  const on = { type: "streamableHttp", url: URL, headers: { K: "${env:CONFIG_TOKEN}" } };
  const file = { mcpServers: { off, on } };
  assert.deepEqual((await configured("cline.json", file)).headers, { K: "top secret" });
  const named = await configured("cline.json", file, "--server", "off");
  assert.match(named.told[0], /marks the server "off" as disabled/);
  await refused({ mcpServers: { off } }, /only disabled servers: off/);
});

Deno.test("Zed: both shapes of command, enabled, and no variables", async () => {
  const rest = { args: ["${CONFIG_TOKEN}"], env: { A: "b" } };
  for (const a of [{ command: "node", ...rest }, { command: { path: "node", ...rest } }]) {
    const file = { context_servers: { a, off: { command: "x", enabled: false } } };
    const { command, args, env } = await configured("settings.json", file);
    assert.deepEqual({ command, args, env }, { command: "node", ...rest });
  }
});

Deno.test("opencode: local and remote, a command list, {env:V} and {file:path}", async () => {
  const mcp = {
    a: { type: "local", command: ["npx", "-y", "a"], environment: { A: "{env:CONFIG_TOKEN}" } },
    b: { type: "remote", url: URL, oauth: false, headers: { K: "{env:CONFIG_TOKEN}" } },
    c: { type: "local", command: ["c", "{file:.env}"] },
  };
  const file = { command: { test: { template: "Run the tests" } }, mcp };
  const server = (name) => configured("opencode.json", file, "--server", name);
  const { command, args, env } = await server("a");
  assert.deepEqual([command, args, env], ["npx", ["-y", "a"], { A: "top secret" }]);
  assert.deepEqual((await server("b")).headers, { K: "top secret" });
  assert.match((await server("c")).args[0], /^# keys\n.*GONE=1$/s);
});

Deno.test("a single server, a bare map and a whole command line are read too", async () => {
  assert.equal((await configured("a.json", { url: URL, headers: { url: "x" } })).url, URL);
  assert.equal((await configured("a.json", { a: { url: URL } })).config.server, "a");
  assert.deepEqual((await configured("a.json", { command: "npx -y 'a b'" })).args, ["-y", "a b"]);
  assert.equal((await configured("a.json", { command: "/my dir/run" })).command, "/my dir/run");
});

Deno.test("an OAuth block is read in its usual spellings, and a flag's client gets no file's secret", async () => {
  const expected = { clientId: "id", clientSecret: "top secret", scope: "a b", callbackPort: 7777 };
  const secret = "${CONFIG_TOKEN}";
  for (
    const block of [
      { oauth: { clientId: "id", clientSecret: secret, scope: "a b", callbackPort: 7777 } },
      {
        auth: { CLIENT_ID: "id", CLIENT_SECRET: secret, scopes: ["a", "b"], callbackPort: "7777" },
      },
      {
        oauth: {
          client_id: "id",
          client_secret: secret,
          scopes: "a b",
          redirectUri: "http://localhost:7777/callback",
        },
      },
    ]
  ) {
    assert.deepEqual((await configured("a.json", { url: URL, ...block })).oauth, expected);
    const { oauth } = await configured("a.json", { url: URL, ...block }, "--client-id", "other");
    assert.deepEqual([oauth.clientId, oauth.clientSecret], ["other", undefined]);
  }
});

Deno.test("only what is used is expanded: not other servers, nor what a flag overrides", async () => {
  const mcpServers = {
    a: { url: URL, headers: { Authorization: "${CONFIG_UNSET}" }, headersHelper: "exit 1" },
    b: { command: "node", env: { A: "${CONFIG_UNSET}" } },
  };
  const a = await configured("a.json", { mcpServers }, "--server", "a", "-H", "authorization: x");
  assert.deepEqual(a.headers, { authorization: "x" });
  assert.match(a.told[0], /"headersHelper" command of "a" is not run/);
  assert.match(
    a.flags,
    /^--config \S+ --server a -H 'authorization: \{\{header_authorization\}\}'$/,
  );
  const b = await configured("a.json", { mcpServers }, "--server", "b", "--env", "A=x");
  assert.deepEqual(b.env, { A: "x" });
});

Deno.test("a missing or mistyped --server lists the names", async () => {
  const file = { mcpServers: { alpha: { url: URL }, beta: { url: URL } } };
  await refused(file, /several servers: alpha, beta\.\nChoose one with --server/);
  await refused(
    file,
    /has no server "bta". It has: alpha, beta.\nDid you mean "beta"/,
    "--server=bta",
  );
});

Deno.test("an error in a server gives its line and column", async () => {
  for (
    const [member, pattern] of [
      [
        '"url": "${CONFIG_UNSET}"',
        /line 2, column 8: the environment variable CONFIG_UNSET is not set/,
      ],
      ['"url": "${command:pick}"', /line 2, column 8: only the editor knows/],
      ['"command": "a", "args": "b"', /line 2, column 25: "args" must be a list/],
      ['"command": "a", "args": [{}]', /line 2, column 26: each item of "args" must be text/],
      ['"command": "a", "envFile": "no"', /line 2, column 28: the envFile .* does not exist/],
      ['"type": "ws", "url": "a"', /line 2, column 9: this transport is not supported/],
      ['"type": "http", "command": "a"', /line 1, column 22: this http server has no "url"/],
      ['"url": "a", "command": "a"', /line 1, column 22: this server has both/],
      ['"url": "http://a", "headers": {"a b": "c"}', /line 2, column 39: a header's name/],
      ['"url" "a"', /line 2, column 7: a colon is expected/],
    ]
  ) await refused(`{"mcpServers": {"a": {\n${member}}}}`, pattern);
  for (const file of ["[]", "null", '{"mcpServers": {}}']) await refused(file, /no MCP server/);
});

Deno.test("a variable's value is taken as it is, and never expanded again", async () => {
  using dir = scratch();
  const file = dir.write("a.json", { command: "a", args: ["<${CONFIG_ANY}>"] });
  const unit = fc.constantFrom("${HOME}", "{{v}}", "$&", " ", '"', "\\", "é");
  await fc.assert(
    fc.property(fc.string({ unit }), async (value) => {
      using _ = exported({ CONFIG_ANY: value });
      assert.deepEqual((await resolved("--config", file, "--env-var", "v=1")).args, [`<${value}>`]);
    }),
    { seed: 7, numRuns: 50 },
  );
});

Deno.test("a config and its envFile read the same with a BOM, CRLF, comments and accents", async () => {
  const config = '{\n// é\n"servers": {"café": {"command": "né", "envFile": "x.env",},},\n}\n';
  for (const save of [(text) => text, savedOnWindows]) {
    using dir = scratch();
    dir.write("x.env", save('A=日本\nB="x\ny"\n'));
    const target = await resolved(
      "--config",
      dir.write("é.json", save(config)),
      "--server",
      "café",
    );
    assert.deepEqual([target.command, target.env], ["né", { A: "日本", B: "x\ny" }]);
  }
});

Deno.test("a config needs no permission but to read it and reach its server", async () => {
  using dir = scratch();
  await using server = demoHttp();
  const file = dir.write("mcp.json", { url: server.url, oauth: { clientId: "a" } });
  const flags = [`--allow-read=${file}`, "--allow-net=127.0.0.1"];
  const { code, stdout, stderr } = await cli(["tools", "list", "--config", file], { flags });
  assert.equal(code, 0, stderr);
  assert.match(stdout, /greet/);
});

Deno.test("a default may hold a variable or braces, and a deeper one is refused", async () => {
  const sending = (A) => ({ mcpServers: { a: { url: URL, headers: { A } } } });
  const targetOf = (value) => configured("mcp.json", sending(value));
  for (
    const [value, expected] of [
      ["Bearer ${CONFIG_TOKEN:-${CONFIG_UNSET}}", "Bearer top secret"],
      ["${CONFIG_UNSET:-<${CONFIG_TOKEN}>}", "<top secret>"],
      ['${CONFIG_UNSET:-{"a":1}}', '{"a":1}'],
      ["${CONFIG_UNSET:-a}${CONFIG_EMPTY:-b}", "ab"],
    ]
  ) assert.equal((await targetOf(value)).headers.A, expected);
  const nested = await targetOf("${CONFIG_UNSET:-<${CONFIG_TOKEN}>}");
  assert.equal(nested.redact("top secret"), "[redacted]");
  for (const A of ["${CONFIG_UNSET:-${CONFIG_UNSET:-${CONFIG_TOKEN:-x}}}", "${CONFIG_UNSET:-x"]) {
    await refused(
      sending(A),
      /line \d+.*a default is not/,
    );
  }
});

Deno.test("a relative cwd is beside the file, or else in the workspace", async () => {
  using dir = scratch();
  dir.write("sub/a", "");
  dir.write(".gemini/own/a", "");
  for (const [cwd, expected] of [["./sub", "sub"], ["own", ".gemini/own"], [".", ""], ["..", ""]]) {
    const file = dir.write(".gemini/settings.json", {
      mcpServers: { a: { command: "node", cwd } },
    });
    assert.equal((await resolved("--config", file)).cwd, dir.file(expected));
  }
});

Deno.test("a suggested command is refused, not sent with a file's value in place of a flag's", async () => {
  using dir = scratch();
  const inputs = [{ id: "stage", type: "promptString", default: "prod" }];
  const servers = { a: { url: "https://${input:stage}.example.com/{{path}}" } };
  const config = ["--config", dir.write("mcp.json", { inputs, servers })];
  const environment = ["-e", dir.write("e.json", { values: [{ key: "path", value: "live" }] })];
  const given = ["--input", "stage=dev", "--env-var", "path=test"];
  const { flags } = await resolved(...config, ...environment, ...given);
  const again = splitCommand(flags);
  await refusal(again, /\{\{input_stage\}\} .* is not set/);
  await refusal([...again, "--env-var", "input_stage=dev"], /\{\{value_path\}\} .* is not set/);
  const filled = ["--env-var", "input_stage=dev", "--env-var", "value_path=test"];
  assert.equal((await resolved(...again, ...filled)).url, "https://dev.example.com/test");
});

Deno.test("a command that holds its own arguments is split, so that they stay secret", async () => {
  using dir = scratch();
  const of = (server) => resolved("--config", dir.write("c.json", { mcpServers: { a: server } }));
  const token = "ghp_Ab12Cd34Ef56";
  const path = await of({ command: `/opt/run --token ${token}` });
  assert.deepEqual([path.command, path.args], ["/opt/run", ["--token", token]]);
  const beside = await of({ command: `env KEY=${token} node`, args: ["a b.js"] });
  assert.deepEqual(beside.args, [`KEY=${token}`, "node", "a b.js"]);
  for (const { redact } of [path, beside]) assert.equal(redact(token), "[redacted]");
  const program = dir.write("my -server/run", "");
  assert.equal((await of({ command: program })).command, program);
});

Deno.test("whether a command is one program is decided with its variables expanded", async () => {
  using dir = scratch();
  const [run, spaced] = [dir.write("run", ""), dir.write("A -B/my run", "")];
  const token = "sk-live-9f8a7b6c5d4e";
  for (
    const [command, ...words] of [
      ["${workspaceFolder}/run " + token, run, token],
      ["${CONFIG_UNSET:-python3} a.py " + token, "python3", "a.py", token],
      [`"${spaced}" ${token}`, spaced, token],
      [`/opt/none postgres://u:${token}@db/x`, "/opt/none", `postgres://u:${token}@db/x`],
      [`${run} dist/index.js`, run, "dist/index.js"],
      ["${workspaceFolder}/A -B/my run", spaced],
      ["C:\\Program Files (x86)\\nodejs\\node", "C:\\Program Files (x86)\\nodejs\\node"],
    ]
  ) {
    const target = await resolved("--config", dir.write("c.json", { command }));
    assert.deepEqual([target.command, ...target.args], words);
    assert.ok(!target.shownWords.join().includes(token), command);
  }
});

Deno.test("a $NAME that is taken literally is warned of once", async () => {
  using dir = scratch();
  const path = dir.write("c.json", { command: "no-such-program $KEY", args: ["$KEY"] });
  const { stderr } = await cli(["tools", "list", "--config", path], { env: { KEY: "1" } });
  assert.equal(stderr.match(/\$KEY is taken literally/g).length, 1);
});

Deno.test("a bad URL, command or header value is refused with its line and column", async () => {
  using dir = scratch();
  for (
    const server of [
      { url: "localhost:3000/mcp" },
      { command: "" },
      { command: 'node "x' },
      { command: "A=1 node" },
      { headers: { "X-User": "日本" }, url: "http://localhost/" },
    ]
  ) {
    const path = dir.write("c.json", { mcpServers: { a: server } });
    await refusal(["--config", path], /c\.json, line [45], column \d+: the /);
  }
});

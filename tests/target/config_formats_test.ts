/** Config files that sit beside a server: Codex, Continue, bundles, plugins and the registry. */
import assert from "node:assert/strict";
import { cli, scratch } from "../support/cli.ts";
import { scripted } from "../transport/targets.ts";
import { exported, refusal, resolved, savedOnWindows } from "./helpers.ts";

const URL = "https://example.com/mcp";
const TOKEN = "tok-4f9a1c77e2";
const wordsOf = ({ command, args }) => [command, ...args];
const slashed = (text) => text.replaceAll("\\", "/");

Deno.test("other things that have a url are no server, and are sent nothing", async () => {
  using dir = scratch();
  await using server = scripted();
  const { url } = server;
  const about = { name: "io.example/notes", repository: { url, source: "github" } };
  const packages = [{ registryType: "npm", identifier: "notes", transport: { type: "stdio" } }];
  const file = dir.write("server.json", { ...about, packages });
  const { code, stderr } = await cli(["inspect", "--config", file, "-H", "X-Key: 1"]);
  assert.deepEqual([code, server.seen], [2, []]);
  assert.match(stderr, /only packages.*: notes/);
  for (
    const other of [
      about,
      { repository: { url } },
      { name: "notes", version: "1", bugs: { url }, docs: { url } },
      { name: "notes", version: "1", url },
      { webhook: { url, events: [] } },
      { version: 2, clean: { command: "make clean" } },
      { openapi: "3.1.0", servers: [{ url }], externalDocs: { url } },
      { remotes: [{ type: "git", url }] },
    ]
  ) await refusal(["--config", dir.write("x.json", other)], /defines no MCP server/);
  for (const plain of [{ url }, { $schema: "s", notes: { url, timeout: 5 } }]) {
    assert.equal((await resolved("--config", dir.write("x.json", plain))).url, url);
  }
});

Deno.test("a placeholder that nothing expands is refused, and a shell's own is not", async () => {
  using dir = scratch();
  const withArg = (arg) => ["--config", dir.write("c.json", { command: "sh", args: [arg] })];
  for (const text of ["${settings.key}", "${{ secrets.KEY }}", "${vault:db/key}", "${api-key}"]) {
    await refusal(withArg(`--key=${text}`), /line 4.* would be sent as it is/);
  }
  await refusal(withArg("${user_config.KEY}"), /--input "KEY=VALUE"/);
  assert.deepEqual((await resolved(...withArg("echo ${1} ${#A} ${A:0:2}"))).args.length, 1);
});

Deno.test("what stands in the place of a missing program is not shown", async () => {
  for (const word of [`serve --token ${TOKEN}`, `/opt/none ${TOKEN} ./a/b`, `--key=${TOKEN}`]) {
    assert.doesNotMatch((await resolved("--stdio", `"${word}"`)).flags, /4f9a1c/);
  }
  const { stderr } = await cli(["inspect", "--allow-stdio", "--", `serve --token ${TOKEN}`]);
  assert.match(stderr, /^error: Cannot start the server's program: .*not found.*\n.*has a space/);
});

Deno.test("Codex: TOML, with variables that are named and not expanded", async () => {
  using dir = scratch();
  using _ = exported({ FORMAT_TOKEN: TOKEN });
  const text = `model = "any" # a comment
[mcp_servers."my.notes"]
command = 'C:\\node.exe'
args = [
  "server.js", 9007199254740993,
]
env_vars = ["FORMAT_TOKEN", { name = "FORMAT_UNSET" }]
[mcp_servers."my.notes".env]
MODE = "a"
[mcp_servers.web]
enabled = false
url = "${URL}"
bearer_token_env_var = "FORMAT_TOKEN"
http_headers = { X-Team = "core" }
env_http_headers = { X-Key = "FORMAT_TOKEN", X-None = "FORMAT_UNSET" }
scopes = ["read", "write"]
`;
  const file = dir.write("config.toml", savedOnWindows(text));
  const local = await resolved("--config", file);
  assert.deepEqual(wordsOf(local), ["C:\\node.exe", "server.js", "9007199254740993"]);
  assert.deepEqual(local.env, { FORMAT_TOKEN: TOKEN, MODE: "a" });
  const web = await resolved("--config", file, "--server", "web");
  const headers = { "X-Team": "core", "X-Key": TOKEN, Authorization: `Bearer ${TOKEN}` };
  assert.deepEqual([web.headers, web.oauth.scope], [headers, "read write"]);
  assert.equal(web.redact(TOKEN), "[redacted]");

  const server = (lines) => ["--config", dir.write("c.toml", `[mcp_servers.a]\n${lines}`)];
  for (
    const [lines, pattern] of [
      [`url = "${TOKEN}`, /line 2, column \d+: this is not valid TOML/],
      [`url = "${URL}"\nbearer_token_env_var = "${TOKEN}"`, /bearer_token_env_var: .* not set/],
      ['command = "node"\nenv = { A = "${FORMAT_TOKEN}" }', /at mcp_servers.a.env.A: .* as it is/],
    ]
  ) assert.doesNotMatch(await refusal(server(lines), pattern), /4f9a1c/);
});

Deno.test("Continue: a YAML list, with secrets from --input or a .env file", async () => {
  using dir = scratch();
  dir.write(".continue/.env", `NOTES_KEY=${TOKEN}\n`);
  const file = dir.write(
    ".continue/mcpServers/notes.yaml",
    `schema: v1
mcpServers:
  - uses: someone/else
  - name: My notes
    command: node
    args:
      - \${{ secrets.NOTES_KEY }}
  - name: web
    type: streamable-http
    url: ${URL}
    requestOptions:
      headers:
        X-Key: \${{secrets.WEB_KEY}}
`,
  );
  const local = await resolved("--config", file, "--server", "My notes");
  assert.deepEqual([local.args, local.cwd], [[TOKEN], dir.path]);
  assert.deepEqual(local.shownWords, ["node", undefined]);
  const web = ["--config", file, "--server", "web"];
  await refusal(web, /line 13.*WEB_KEY.*\n.*--input/);
  assert.deepEqual((await resolved(...web, "--input", "WEB_KEY=k")).headers, { "X-Key": "k" });
});

Deno.test("a bundle's manifest: its folder, settings, lists and overrides", async () => {
  using dir = scratch();
  const env = { KEY: "${user_config.key}", PROXY: "${user_config.proxy}" };
  const args = ["${__dirname}/s.js", "--max=${user_config.max}", "${user_config.dirs}"];
  const override = { command: "own" };
  const platform_overrides = { win32: override, linux: override, darwin: override };
  const file = dir.write("manifest.json", {
    name: "notes",
    author: { name: "A", url: URL },
    server: { type: "node", mcp_config: { command: "node", args, env, platform_overrides } },
    user_config: {
      key: { type: "string", sensitive: true },
      proxy: { type: "string", required: false },
      max: { type: "number", default: 10 },
      dirs: { type: "directory", multiple: true, default: ["${__dirname}/a", "b"] },
    },
  });
  await refusal(["--config", file], /--input "key=VALUE"/);
  const flags = ["--config", file, "--input", "key=${HOME}"];
  const target = await resolved(...flags);
  const words = ["own", `${dir.path}/s.js`, "--max=10", `${dir.path}/a`, "b"];
  assert.deepEqual([wordsOf(target), target.env], [words, { KEY: "${HOME}" }]);
  const given = await resolved(...flags, "--input", 'dirs=["x","y z"]', "--input", "proxy=p");
  assert.deepEqual([given.args.slice(2), given.env.PROXY], [["x", "y z"], "p"]);
});

Deno.test("a Claude Code plugin is the same from its manifest and from its servers' file", async () => {
  using dir = scratch();
  const notes = {
    command: "node",
    args: ["${CLAUDE_PLUGIN_ROOT}/s.js", "${user_config.mode}"],
    env: { BOT: "${user_config.BOT}" },
  };
  const userConfig = { mode: { default: "fast" }, BOT: { sensitive: true } };
  const manifest = (mcpServers) =>
    dir.write(".claude-plugin/plugin.json", { name: "p", userConfig, mcpServers });
  dir.write("servers.json", { mcpServers: { notes } });
  for (
    const write of [
      () => manifest({ notes }),
      () => manifest("./servers.json"),
      () => (manifest(undefined), dir.write(".mcp.json", { notes })),
      () => manifest(undefined),
    ]
  ) {
    const target = await resolved("--config", write(), "--input", `BOT=${TOKEN}`);
    assert.deepEqual([target.args, target.env], [[`${dir.path}/s.js`, "fast"], { BOT: TOKEN }]);
  }
});

Deno.test("a Gemini CLI extension: its folder, and settings that reach the server", async () => {
  using dir = scratch();
  dir.write(".env", "FORMAT_REGION=eu\nOTHER=1");
  const file = dir.write("gemini-extension.json", {
    mcpServers: { a: { command: "node", args: ["${extensionPath}${/}s.js"] } },
    settings: ["FORMAT_KEY", "FORMAT_REGION", "FORMAT_UNSET"].map((envVar) => ({ envVar })),
  });
  const { args, env } = await resolved("--config", file, "--input", "FORMAT_KEY=k");
  assert.equal(slashed(args[0]), slashed(dir.file("s.js")));
  assert.deepEqual(env, { FORMAT_KEY: "k", FORMAT_REGION: "eu" });
});

Deno.test("the registry's server.json: a remote, and a package when it is named", async () => {
  using dir = scratch();
  const file = dir.write("server.json", {
    repository: { url: "https://example.com/source" },
    remotes: [{ type: "sse", url: `${URL}/sse` }, {
      type: "streamable-http",
      url: "https://{region}.example.com/mcp",
      variables: { region: { default: "eu" } },
      headers: [
        { name: "Authorization", value: "Bearer {key}", variables: { key: { isSecret: true } } },
        { name: "X-Optional" },
      ],
    }],
    packages: [
      {
        registryType: "npm",
        identifier: "@acme/notes",
        version: "1.2.0",
        packageArguments: [
          { type: "positional", value: "mcp" },
          { type: "named", name: "--port" },
          { type: "named", name: "--mode", default: "local" },
        ],
        environmentVariables: [{ name: "FORMAT_KEY", isRequired: true }, { name: "FORMAT_UNSET" }],
      },
      {
        registry_type: "oci",
        identifier: "a/b:1",
        environment_variables: [{ name: "FORMAT_KEY" }],
      },
      { registryType: "mcpb", identifier: "bundle" },
    ],
  });
  await refusal(["--config", file], /--input "key=VALUE"/);
  const { url, headers } = await resolved("--config", file, "--input", `key=${TOKEN}`);
  assert.deepEqual([url, headers], ["https://eu.example.com/mcp", {
    Authorization: `Bearer ${TOKEN}`,
  }]);
  const named = (name) => ["--config", file, "--server", name, "--input", "FORMAT_KEY=k"];
  const npm = await resolved(...named("@acme/notes"));
  assert.equal(wordsOf(npm).join(" "), "npx -y @acme/notes@1.2.0 mcp --mode local");
  assert.deepEqual(npm.env, { FORMAT_KEY: "k" });
  const image = await resolved(...named("a/b:1"));
  assert.equal(wordsOf(image).join(" "), "docker run -i --rm -e FORMAT_KEY a/b:1");
  await refusal(named("bundle"), /only npm, pypi and oci/);
});

Deno.test("another program's TOML or YAML defines no server, though it has a url", async () => {
  using dir = scratch();
  const url = "http://127.0.0.1:9/api";
  for (
    const [name, text] of [
      ["app.toml", `[database]\nurl = "${url}"`],
      ["app.yaml", `servers:\n  prod:\n    url: ${url}`],
      ["api.json", { asyncapi: "2.0.0", servers: { prod: { url } } }],
    ]
  ) await refusal(["--config", dir.write(name, text)], /defines no MCP server/);
});

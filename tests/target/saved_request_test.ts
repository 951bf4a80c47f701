import assert from "node:assert/strict";
import { cli, scratch } from "../support/cli.ts";
import { dataPath, noData } from "../support/data.ts";
import { pending, refusal, resolved, savedOnWindows } from "./helpers.ts";

const HTTP = "$kind: mcp-request\ntransport: sse\nurl: http://localhost/mcp\n";
const STDIO = "$kind: mcp-request\ntransport: stdio\n";

/** A request two folders deep. Only the outer folder has a definition. */
function saved(dir, request, { collection = "", folder = "", save = (text) => text } = {}) {
  const write = (name, text) => dir.write(`postman/collections/C/${name}`, save(text));
  write(".resources/definition.yaml", `$kind: collection\n${collection}`);
  write("F/.resources/definition.yaml", `$kind: collection\n${folder}`);
  return ["--request", write("F/G/a.request.yaml", request)];
}

Deno.test("a request brings its URL, headers and settings, and flags override them", async () => {
  using dir = scratch();
  const request = saved(
    dir,
    `${HTTP}headers: {X-Id: 007}\nsettings: {version: 2026-07-28, requestTimeout: 15, strictSSL: false}`,
  );
  const settingsOf = (
    { url, headers, protocolVersion, timeoutMs, insecure },
  ) => [url, headers, protocolVersion, timeoutMs, insecure];
  const own = await resolved(...request);
  const url = "http://localhost/mcp";
  assert.deepEqual(settingsOf(own), [url, { "X-Id": "007" }, "2026-07-28", 15, true]);
  assert.match(own.told[0], /switches off the verification of TLS/);
  const flags = ["-H", "x-id: 1", "--protocol-version", "legacy", "--timeout-request", "0"];
  const overridden = await resolved(...request, ...flags);
  assert.deepEqual(settingsOf(overridden), [url, { "x-id": "1" }, "legacy", 0, true]);
});

Deno.test("lists and maps are read alike, however the files were saved", async () => {
  for (
    const [headers, variables, credentials] of [
      ["{A: '{{v}}'}", "{v: Zoë}", "{token: t}"],
      [
        "\n  - key: A\n    value: '{{v}}'\n  - {key: B, value: b, disabled: true}",
        "[{key: v, value: Zoë}]",
        "[{key: token, value: t}]",
      ],
    ]
  ) {
    for (const save of [undefined, savedOnWindows]) {
      using dir = scratch();
      const collection =
        `variables: ${variables}\nauth: {type: bearer, credentials: ${credentials}}\n`;
      const target = await resolved(
        ...saved(dir, `${HTTP}headers: ${headers}\n`, { collection, save }),
      );
      assert.deepEqual(target.headers, { Authorization: "Bearer t", A: "Zoë" });
    }
  }
});

Deno.test("authentication comes from the nearest level that does not inherit", async () => {
  using dir = scratch();
  const collection = "auth:\n  - {id: x, type: bearer, credentials: {token: outer}}";
  const oauth = "auth: {type: oauth2, credentials: {accessToken: inner}}";
  for (
    const [own, folder, expected] of [
      ["", "", "Bearer outer"],
      ["auth: {type: inherit}", oauth, "Bearer inner"],
      ["auth: {type: bearer, credentials: {token: own}}", oauth, "Bearer own"],
      ["", "auth: {type: noauth}", undefined],
      ["auth: {type: oauth2}", "", undefined],
    ]
  ) {
    const { headers } = await resolved(...saved(dir, HTTP + own, { collection, folder }));
    assert.equal(headers.Authorization, expected);
  }
  const other = await resolved(...saved(dir, `${HTTP}auth: {type: hawk}`, { collection }));
  assert.deepEqual(other.headers, {});
  assert.match(other.told[0], /hawk authentication .* is not sent/);
});

Deno.test("a saved token may be a variable, which an Authorization header makes needless", async () => {
  using dir = scratch();
  const request = saved(dir, `${HTTP}auth: {type: bearer, credentials: {token: '{{token}}'}}`);
  await refusal(request, /\{\{token\}\} in the authentication of .*a\.request\.yaml is not set/);
  const given = await resolved(...request, "--env-var", "token=hunter2");
  assert.deepEqual(given.headers, { Authorization: "Bearer hunter2" });
  assert.equal(given.redact("hunter2"), "[redacted]");
  const replaced = await resolved(...request, "-H", "authorization: Basic a");
  assert.deepEqual(replaced.headers, { authorization: "Basic a" });
});

Deno.test("the environment's variables override the collection's", async () => {
  using dir = scratch();
  const request = saved(dir, `${HTTP}headers: {A: '{{a}} {{b}} {{c}}'}`, {
    collection: "variables: {a: 1, b: 1, c: 1}",
  });
  const environment = dir.write("e.yaml", "values: {b: 2, c: 2}");
  const { headers } = await resolved(...request, "-e", environment, "--env-var", "c=3");
  assert.deepEqual(headers, { A: "1 2 3" });
});

Deno.test("a saved command needs consent, and runs in the current directory", async () => {
  using dir = scratch();
  const request = saved(dir, `${STDIO}command: node "a b.js"\nenv: [{key: A, value: 1}]`);
  await refusal(request, /--allow-stdio/, "refused");
  const { args, env, cwd, flags } = await resolved(...request, "--allow-stdio");
  assert.deepEqual([args, env, cwd], [["a b.js"], { A: "1" }, undefined]);
  assert.match(flags, /^--request \S+ --allow-stdio$/);
});

Deno.test("a request that cannot be used is a usage error with its place", async () => {
  using dir = scratch();
  for (
    const [request, pattern] of [
      ["$kind: mcp-request\ntransport: sse", /this request has no url/],
      [`${STDIO}command: ''`, /line 3, column 10: this request has no command/],
      ["$kind: http-request\nurl: a", /line 1, column 8: this is not a saved MCP request/],
      ["", /this is not a saved MCP request/],
      [`${HTTP}settings: {version: new}`, /line 4, column 21: this protocol version is unknown/],
      [`${HTTP}settings: {requestTimeout: 5s}`, /"requestTimeout" must be a whole number/],
      [`${HTTP}url: again`, /line 4, column 1: this is not valid YAML \(duplicate key\)/],
    ]
  ) await refusal(saved(dir, request), pattern);
  await refusal(["--request", dir.file("none.request.yaml")], /does not exist/);
});

Deno.test("a request is found by its id under postman/collections", async () => {
  using dir = scratch();
  saved(dir, `${STDIO}command: node\nid: 1f-2e`);
  dir.write("postman/collections/C/broken.request.yaml", "a: b: c");
  const run = (id) => cli(["tools", "list", "--request", id], { cwd: dir.path });
  const [found, unknown] = await Promise.all([run("1f-2e"), run("a")]);
  assert.equal(found.code, 8);
  assert.equal(unknown.code, 2);
  assert.match(unknown.stderr, /has the id "a".*Did you mean --request ".*a\.request\.yaml"/s);
});

Deno.test("the saved message is offered only for its own tool, and only then resolved", async () => {
  using dir = scratch();
  const message =
    '{"method":"tools/call","params":{"name":"a","arguments":{"t":"{{t}}"},"_meta":{"n":12345678901234567891}}}';
  const request = saved(dir, `${HTTP}message: '${message}'`);
  const unset = (await resolved(...request)).saved;
  assert.equal(unset.paramsFor("tools/call", "b"), undefined);
  assert.equal(unset.paramsFor("prompts/get", "a"), undefined);
  assert.throws(() => unset.paramsFor("tools/call", "a"), /\{\{t\}\} in the saved message/);
  const set = (await resolved(...request, "--env-var", 't=say "hi"')).saved;
  assert.equal(
    JSON.stringify(set.paramsFor("tools/call", "a")),
    '{"name":"a","arguments":{"t":"say \\"hi\\""},"_meta":{"n":12345678901234567891}}',
  );
  const broken = (await resolved(...saved(dir, `${HTTP}message: '{oops'`))).saved;
  assert.throws(() => broken.paramsFor("tools/call", "a"), /line 4, column 10: the message is not/);
});

Deno.test("beforeConnect sets variables, headers and the URL before they are resolved", async () => {
  using dir = scratch();
  const request = saved(
    dir,
    `${HTTP}headers: {A: '{{a}}'}
scripts:
  beforeConnect: |
    pm.request.url += "/" + pm.variables.get("a");
    pm.request.headers.push({ key: "B", value: "{{a}}" });`,
    { collection: `scripts: [{type: "mcp:beforeConnect", code: 'pm.variables.set("a", "made")'}]` },
  );
  const { url, shownUrl, headers } = await resolved(...request);
  assert.deepEqual([url, shownUrl], ["http://localhost/mcp/made", "{{url_script}}"]);
  assert.deepEqual(headers, { A: "made", B: "made" });
});

Deno.test(
  "the requests of a workspace that Postman lints clean are read",
  { ignore: noData },
  async () => {
    const path = (name) => dataPath(`postman-workspace/postman/${name}`);
    const environment = ["-e", path("environments/Local.environment.yaml"), "--env-var", "token=t"];
    const request = (name) => ["--request", path(`collections/Native/${name}.request.yaml`)];
    const http = await resolved(...request("echo-http"), ...environment);
    assert.deepEqual(http.headers, { Authorization: "Bearer t", "X-Team": "core" });
    assert.equal(http.timeoutMs, 15_000);
    const stdio = await resolved(...request("echo-stdio"), "--allow-stdio");
    assert.deepEqual([stdio.args, stdio.env], [["stdio"], { DEMO: "1" }]);
    assert.deepEqual(stdio.saved.paramsFor("tools/call", "echo").arguments, { message: "hi" });
  },
);

Deno.test("a YAML merge brings its keys", async () => {
  using dir = scratch();
  const shared = "x-base: &base {headers: {A: a}}\nx-auth: &auth {type: bearer}\n";
  const request = `${HTTP}${shared}<<: *base\nauth: {<<: *auth, credentials: {token: t}}`;
  const { headers } = await resolved(...saved(dir, request));
  assert.deepEqual(headers, { Authorization: "Bearer t", A: "a" });
  await refusal(saved(dir, `${HTTP}<<: 1`), /not valid YAML.*<</);
});

Deno.test("a misspelt MCP hook of a collection is warned of, and another protocol's is not", async () => {
  using dir = scratch();
  const collection = "scripts: {'mcp:afterresponse': a, 'http:afterResponse': b, afterResponse: c}";
  const { told } = await resolved(...saved(dir, HTTP, { collection }));
  assert.equal(told.length, 1);
  assert.match(told[0], /"mcp:afterresponse" script of .* never runs/);
});

Deno.test("a message that is not JSON is refused with its line, and is not quoted", async () => {
  using dir = scratch();
  const message = 'message: |\n  {"method": "tools/call",\n  "params": {"name": "sesame",}}';
  const target = await resolved(...saved(dir, HTTP + message));
  assert.throws(
    () => target.saved.paramsFor("tools/call", "a"),
    ({ message, hint }) =>
      /not valid JSON in its line 2\.$/.test(message) && /commas/.test(hint) &&
      !`${message}${hint}`.includes("sesame"),
  );
});

Deno.test("a saved message whose params are text is refused", async () => {
  using dir = scratch();
  const message = `message: '{"method": "tools/call", "params": "a"}'`;
  const target = await resolved(...saved(dir, HTTP + message));
  assert.throws(() => target.saved.paramsFor("tools/call", "a"), /"params" is not a JSON object/);
});

Deno.test("a dynamic variable that is not offered names those that are", async () => {
  using dir = scratch();
  const request = saved(dir, `${HTTP}headers: {A: "{{$randomCity}}"}`);
  await refusal(request, /not offered.*\$guid.*--env-var '\$randomCity=VALUE'/s);
});

Deno.test("of several authentications, the one that is named is sent, or else the last", async () => {
  using dir = scratch();
  const bearer = (id) => `{id: ${id}, type: bearer, credentials: {token: ${id}-token}}`;
  const collection = `auth: [${["a", "b", "c"].map(bearer)}]`;
  const naming = (id) => `${HTTP}auth: {type: inherit, credentials: {id: ${id}}}`;
  for (const [own, folder, id] of [[HTTP, "", "c"], [naming("b"), `auth: ${bearer("f")}`, "b"]]) {
    const { headers } = await resolved(...saved(dir, own, { collection, folder }));
    assert.equal(headers.Authorization, `Bearer ${id}-token`);
  }
  await refusal(saved(dir, naming("z"), { collection }), /line 4, .* has this authentication/);
});

Deno.test("an error names the file and the place that it comes from", async () => {
  using dir = scratch();
  await refusal(saved(dir, `${HTTP}headers: {Bad Name: x}`), /line 4, column \d+: a header's name/);
  const collection = "auth: {type: bearer, credentials: {token: '{{token}}'}}";
  await refusal(saved(dir, HTTP, { collection }), /authentication of .*definition\.yaml/);
  const unprefixed = await pending(
    ...saved(dir, HTTP, { collection: "scripts: {afterConnect: a}" }),
  );
  assert.match(unprefixed.told[0], /needs the prefix mcp:/);
});

Deno.test("a message for something else needs no variable, even one outside its strings", async () => {
  using dir = scratch();
  const of = async (params, ...flags) =>
    (await resolved(
      ...saved(dir, `${HTTP}message: '{"method":"tools/call","params":${params}}'`),
      ...flags,
    )).saved;
  const unset = await of('{"name":"a","arguments":{"n":{{n}}}}');
  assert.equal(unset.paramsFor("tools/call", "b"), undefined);
  const whole = await of("{{p}}", "--env-var", 'p={"name":"a"}');
  assert.deepEqual(whole.paramsFor("tools/call", "a"), { name: "a" });
});

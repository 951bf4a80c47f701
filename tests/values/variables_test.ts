import assert from "node:assert/strict";
import { cli, scratch } from "../support/cli.ts";
import { runNewman } from "../support/newman.ts";
import { catalogOf, httpServer, runTest, TOOLS_ONLY } from "../runner/servers.ts";

const TEXT = { type: "string" };
const AWKWARD = 'k"e\\y\n{ } é 7Qx9';

/** A server whose tools have these attributes. `calls` holds the params of all that it was asked. */
function recording(tools, refuses = false) {
  const catalog = catalogOf(...Object.keys(tools));
  for (const tool of catalog.tools) {
    const properties = tools[tool.definition.name];
    tool.definition.inputSchema = { type: "object", properties, required: Object.keys(properties) };
    tool.call = (args) => ({
      content: [{ type: "text", text: refuses ? `Cannot use ${JSON.stringify(args)}` : "ok" }],
      isError: refuses,
    });
  }
  const calls = [];
  const server = httpServer(catalog, ({ method, params }, answer) => {
    if (method === "tools/call") calls.push(params.arguments);
    return answer();
  });
  const flags = [...server.target, ...TOOLS_ONLY, "--no-constraint-tests"];
  return { ...server, flags, taken: () => calls.splice(0) };
}

Deno.test("a variable reaches the server whole and with its type, in both runners", async () => {
  using dir = scratch();
  const signed = { ...TEXT, pattern: "^k" };
  await using server = recording({
    a: { proof: signed, size: { type: "integer" }, note: { type: "object" } },
  });
  const values = dir.write("v.json", {
    a: { proof: "{{k}}", size: "{{n}}", note: { by: ["is {{k}}"] } },
  });
  const flags = [...server.flags, "--values", values];
  const expected = { proof: AWKWARD, size: 7, note: { by: [`is ${AWKWARD}`] } };

  await cli(["test", "--concurrency=1", ...flags, "--env-var", "k", "--env-var", "n=7"], {
    env: { k: AWKWARD },
  });
  const direct = server.taken();
  assert.deepEqual(direct[0], expected);
  assert.ok(direct.some((args) => !("proof" in args)) && direct.some((args) => args.proof?.wrong));

  const generated = await cli([
    "generate",
    ...flags,
    "--env-var",
    `k=${AWKWARD}`,
    "-o",
    dir.file("c.json"),
  ]);
  assert.equal(generated.code, 0, generated.stderr);
  const environment = dir.json("c.postman_environment.json");
  assert.deepEqual(environment.values.slice(1).map(({ key, value, type }) => [key, value, type]), [
    ["k", "", "secret"],
    ["n", "", "secret"],
  ]);
  assert.ok(!dir.read("c.json").includes("7Qx9"));
  await runNewman(dir.file("c.json"), { variables: { k: AWKWARD, n: "7" } });
  assert.deepEqual(server.taken(), direct);

  const unset = await runNewman(dir.file("c.json"), {
    folder: "a - valid, all attributes",
    variables: { n: "7" },
  });
  assert.deepEqual([unset.green, server.taken()], [false, []]);
  assert.match(JSON.stringify(unset.requests), /\{\{k\}\} is not set/);
});

Deno.test("without variables braces stay text, with a warning; with them, an unset one is an error", async () => {
  using dir = scratch();
  await using server = recording({ a: { text: TEXT, size: { type: "integer" } } });
  const flags = [...server.flags, "--no-negative-tests", "--values"];
  const values = dir.write("v.json", { a: { text: "Dear {{name}}" } });
  assert.match(
    (await runTest(...flags, values)).stderr,
    /\{\{name\}\} in .*v\.json is sent as it is/,
  );
  assert.equal(server.taken()[0].text, "Dear {{name}}");

  const sized = dir.write("n.json", { a: { size: "{{n}}" } });
  for (
    const [args, message] of [
      [[values, "--env-var", "nane=Ann"], /\{\{name\}\} in .*v\.json is not set[^]*"nane"/],
      [[values, "--env-var", "NO_SUCH_NAME"], /NO_SUCH_NAME .* not in the environment/],
      [
        [sized, "--env-var", "n=hunter2x"],
        /"size" must be integer, not string\. It is given as \{\{n\}\}/,
      ],
    ]
  ) {
    const { code, stderr } = await cli(["test", ...flags, ...args]);
    assert.deepEqual([code, server.taken()], [2, []]);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /hunter2x/);
  }
});

Deno.test("a credential that is written out is sent, and is in no output", async () => {
  using dir = scratch();
  await using server = recording(
    { a: { password: TEXT, handle: TEXT, issue_key: TEXT, id: TEXT } },
    true,
  );
  const given = { password: "opensesame", handle: "tk8Fh20dkQ93mZx1", issue_key: "APP-7" };
  const flags = [
    ...server.flags,
    "--values",
    dir.write("v.json", { a: given }),
    "-H",
    `X-Token: ${given.handle}`,
  ];
  const reports = ["--report-junit", dir.file("r.xml"), "--report-html", dir.file("r.html")];
  const runs = [
    await cli(["test", ...flags, ...reports, "--debug", "--values-out", dir.file("out.json")]),
    await runTest(...flags, "--baseline", dir.file("b.json"), "--update-baseline"),
    await cli(["generate", ...flags, "--body-variables", "-o", dir.file("c.json")]),
  ];
  const expected = { ...given, id: "1" };
  assert.deepEqual(server.taken()[0], expected);
  const variables = { value_a_password: given.password, value_a_handle: given.handle };
  const environment = dir.file("c.postman_environment.json");
  const run = await runNewman(dir.file("c.json"), { environment, variables });
  assert.deepEqual(server.taken()[0], expected);

  const files = ["r.xml", "r.html", "out.json", "b.json", "c.json", "c.postman_environment.json"];
  const outputs = [
    ...runs.map((it) => it.stdout + it.stderr),
    ...files.map(dir.read),
    JSON.stringify(run),
  ];
  for (const output of outputs) assert.doesNotMatch(output, /opensesame|tk8Fh20dkQ93mZx1/);
  assert.match(outputs[0], /Cannot use .*APP-7/);

  await cli(["generate", ...flags, "--embed-header-values", "-o", dir.file("e.json")]);
  await runNewman(dir.file("e.json"), { folder: "a - valid, all attributes" });
  assert.deepEqual(server.taken(), [expected]);
});

Deno.test("{{$unique}} is new for each call, and generate stays the same", async () => {
  using dir = scratch();
  await using server = recording({ a: { title: TEXT, id: TEXT } });
  const flags = [
    ...server.flags,
    "--values",
    dir.write("v.json", { a: { title: "t-{{$unique}}" } }),
  ];
  const generated = [];
  for (const _ of [1, 2]) {
    generated.push((await cli(["generate", ...flags, "-o", "-"], { cwd: dir.path })).stdout);
  }
  assert.equal(generated[0], generated[1]);
  await runTest(...flags);
  await runNewman(JSON.parse(generated[0]));
  const titles = server.taken().map(({ title }) => title).filter((it) => typeof it === "string");
  assert.ok(titles.length >= 6 && titles.every((title) => /^t-[a-z\d]{8,}$/.test(title)));
  assert.ok(new Set(titles).size >= 6);
});

Deno.test("a credential is found within a value, and by the name beside it", async () => {
  using dir = scratch();
  await using server = recording({ get_rows: { source: { type: "object" } } }, true);
  const source = {
    dsn: "postgres://bob:hunter2-a7Qx9@db/shop",
    connection: "Server=db;Password=hunter2-b7Qx9;",
    link: "https://example.com/?page=2&api_key=hunter2-c7Qx9",
    headers: [{ name: "X-Api-Key", value: "hunter2-d7Qx9" }],
    credentials: { value: "hunter2-e7Qx9" },
    pwd: "hunter2-f7Qx9",
  };
  const file = dir.write("values.json", { get_rows: { source } });
  const output = dir.file("c.json");
  const runs = [
    await cli(["test", ...server.flags, "--values", file]),
    await cli(["generate", ...server.flags, "--values", file, "-o", output]),
  ];
  assert.deepEqual(server.taken()[0], { source });
  assert.ok(!(JSON.stringify(runs) + Deno.readTextFileSync(output)).includes("hunter2"));
});

import assert from "node:assert/strict";
import { parse } from "yaml";
import { catalogOf, httpServer } from "../runner/servers.ts";
import { cli, scratch } from "../support/cli.ts";

const FILES = ["mcp2postman.yaml", "mcp.snapshot.json", "scenarios/first.mcp.yaml"];
const [KEY, TOKEN, DATA] = ["key-7c1e9b40aa", "tok-4f9a81c27be03d56", "ada@private.example"];

Deno.test("init writes a project that passes as it is, with no secret and no data in it", async () => {
  using dir = scratch();
  const catalog = catalogOf("picky", "write", "get_account", "get_plain");
  let visits = 0;
  const checked = catalog.tools[2].call;
  catalog.tools[2].call = (args) => {
    const text = JSON.stringify({ email: DATA, [DATA]: 1, visits: visits++, left: null, tags: [] });
    return checked(args).isError ? checked(args) : { content: [{ type: "text", text }] };
  };
  const sent = new Set();
  await using server = httpServer(catalog, ({ headers }, answer) => {
    sent.add(`${headers.get("x-key")} ${headers.get("authorization")}`);
    return answer();
  });
  const flags = [
    "-H",
    `X-Key: ${KEY}`,
    "-H",
    "Authorization: Bearer {{TOKEN}}",
    `--env-var=TOKEN=${TOKEN}`,
  ];
  const { code, stderr } = await cli(["init", ...server.target, ...flags], { cwd: dir.path });
  assert.equal(code, 0, stderr);
  assert.match(stderr, /environment: header_x_key, TOKEN\nNext, run:\n {2}mcp2postman test\n$/);
  assert.ok(!server.seen.includes("write"));
  for (const hidden of [KEY, TOKEN, DATA]) assert.ok(!FILES.map(dir.read).join().includes(hidden));
  assert.deepEqual(parse(dir.read(FILES[2])).steps.map(({ call, expect }) => [call, expect]), [
    ["get_account", {
      email: { $type: "string" },
      visits: { $type: "number" },
      tags: { $type: "array" },
    }],
    ["get_plain", { $type: "string" }],
  ]);

  sent.clear();
  const options = { cwd: dir.path, env: { header_x_key: KEY, TOKEN } };
  const run = await cli(["test", "--only-scenarios"], options);
  assert.equal(run.code, 0, run.stdout + run.stderr);
  assert.match(run.stdout, /2 of 4 tools answered/);
  assert.deepEqual([...sent], [`${KEY} Bearer ${TOKEN}`]);

  // The collection is made from the snapshot, for the address that the project has now.
  dir.write(FILES[0], dir.read(FILES[0]).replace(server.url, "http://127.0.0.1:1/moved"));
  const generated = await cli(["generate", "-o", "c.json"], options);
  assert.equal(generated.code, 0, generated.stderr);
  assert.match(dir.read("c.json"), /The server answers/);
  assert.match(dir.read("c.postman_environment.json"), /127.0.0.1:1\/moved/);
});

Deno.test("init overwrites nothing, and then sends nothing", async () => {
  await using server = httpServer(catalogOf("read"));
  await Promise.all([...FILES, "mcp2postman.yml"].map(async (name) => {
    using dir = scratch();
    dir.write(name, "mine");
    const { code, stderr } = await cli(["init", ...server.target], { cwd: dir.path });
    assert.deepEqual([code, dir.read(name), [...Deno.readDirSync(dir.path)].length], [
      2,
      "mine",
      1,
    ]);
    assert.ok(stderr.includes(`${name} exists`));
  }));
  assert.deepEqual(server.seen, []);
});

Deno.test("init writes no scenario when no read-only tool answers, and says how to start one", async () => {
  using dir = scratch();
  await using server = httpServer(catalogOf("picky", "write"));
  const { code, stderr } = await cli(["init", ...server.target], { cwd: dir.path });
  assert.deepEqual([code, server.seen.includes("write")], [0, false]);
  assert.deepEqual(parse(dir.read(FILES[0])), { url: server.url, "from-snapshot": FILES[1] });
  assert.match(stderr, /no first scenario.*\n.*--save-to/);
});

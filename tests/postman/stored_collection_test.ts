/** Generating again over a collection that a user has worked on. */
import assert from "node:assert/strict";
import { scratch } from "../support/cli.ts";
import { generateFrom, requestsOf, SHOP, tool } from "./contracts.ts";
// deno-lint-ignore no-import-prefix
import sdk from "npm:postman-collection@4.4.0";

const OAUTH = { ...SHOP, protection: { token_endpoint: "https://id.example.com/token" } };
const script = (listen, ...exec) => ({ listen, script: { type: "text/javascript", exec } });
const own = (name) => ({ name, request: { method: "GET", url: "{{site}}/health" } });
const namesIn = (folder) => folder.item.map(({ name }) => name);
const at = (folder, ...names) =>
  names.reduce((within, name) => within.item.find((item) => item.name === name), folder);
const backups = (dir) =>
  [...Deno.readDirSync(dir.path)].map(({ name }) => name).filter((it) => it.includes("backup"));

/** As Postman exports it: through its own model, with ids, sorted keys and scripts in lines. */
function exported(collection) {
  const text = JSON.stringify(new sdk.Collection(collection).toJSON(), (key, value) => {
    if (key === "exec") return value.join("\n").split("\n").map((line) => `${line}\r`);
    if (key === "oauth2") return value.toReversed();
    if (value?.constructor !== Object) return value;
    return Object.fromEntries(Object.entries(value).sort(([a], [b]) => a < b ? -1 : 1));
  }, "\t");
  return `\ufeff${text.replaceAll("\n", "\r\n")}`;
}

/** A collection with what a user adds, at every depth. */
function withAdditions(collection) {
  const valid = at(collection, "01 Tools", "tool: get_item", "valid");
  const copy = structuredClone(valid.item[0]);
  copy.name = "item 42";
  valid.item.splice(1, 0, copy);
  valid.event = [script("prerequest", "// folder")];
  at(collection, "01 Tools", "tool: list_items", "valid").item.push(own("in a tool that goes"));
  collection.item.splice(1, 0, {
    name: "Mine",
    item: [{ name: "Empty", item: [] }, own("health")],
  });
  collection.variable.push({ key: "site", value: "http://localhost:1" });
  collection.event[0].script.exec.unshift("// first");
  collection.event[0].script.exec.push("// last");
  collection.event.push(script("test", "// always"));
  return collection;
}

function assertKept(collection) {
  assert.deepEqual(namesIn(collection).slice(0, 3), ["00 Lifecycle", "Mine", "01 Tools"]);
  assert.deepEqual(namesIn(at(collection, "Mine")), ["Empty", "health"]);
  const valid = at(collection, "01 Tools", "tool: get_item", "valid");
  assert.equal(namesIn(valid).indexOf("item 42"), 1);
  assert.equal(new Set(namesIn(valid)).size, valid.item.length);
  assert.match(JSON.stringify(valid.event), /folder/);
  const gone = at(collection, "01 Tools", "tool: list_items");
  assert.deepEqual([...requestsOf(gone).keys()], ["in a tool that goes"]);
  assert.ok(at(collection, "01 Tools", "tool: get_price"));
  assert.equal(collection.variable.filter(({ key }) => /^(site|baseUrl)$/.test(key)).length, 2);
  const [first, generated, last, ...more] = collection.event[0].script.exec;
  assert.deepEqual([first, last.trim(), more], ["// first", "// last", []]);
  assert.match(generated, /^\/\/ Written by mcp2postman/);
  assert.match(JSON.stringify(collection.event[1]), /always/);
}

const changed = (contract) => ({ ...contract, tools: [SHOP.tools[0], tool("get_price")] });

Deno.test("a file that generate did not write is refused, and nothing is written", async () => {
  using dir = scratch();
  const theirs = JSON.stringify({ info: { name: "API" }, item: [own("health")] });
  for (
    const [name, text, ...args] of [
      ["c.json", theirs],
      ["c.json", "<<<<<<< HEAD"],
      ["s.json", theirs, "--snapshot-out", "s.json", "-o", "d.json"],
    ]
  ) {
    dir.write(name, text);
    const { code, stderr } = await generateFrom(dir, SHOP, ...args);
    assert.deepEqual([code, dir.read(name)], [2, text]);
    assert.match(stderr, /not overwritten/);
    assert.throws(() => dir.read("c.postman_environment.json"));
  }
});

Deno.test("an export that nobody edited gives the first bytes again, and no backup", async () => {
  using dir = scratch();
  dir.write("c.json", "");
  const tools = [
    ...SHOP.tools,
    tool("delete_it", {}, [], { annotations: {}, description: "a\r\nb" }),
  ];
  await generateFrom(dir, { ...OAUTH, tools });
  const first = dir.read("c.json");
  dir.write("c.json", exported(JSON.parse(first)));
  await generateFrom(dir, { ...OAUTH, tools });
  assert.deepEqual(backups(dir), []);
  assert.ok(dir.read("c.json") === first);
});

Deno.test("what a user added stays in its place, through an export and a new contract", async () => {
  using dir = scratch();
  await generateFrom(dir, SHOP);
  const auth = { type: "bearer", bearer: [{ key: "token", value: "{{mine}}" }] };
  dir.write("c.json", exported({ ...withAdditions(dir.json("c.json")), auth }));
  await generateFrom(dir, changed(SHOP));
  const merged = dir.read("c.json");
  assertKept(JSON.parse(merged));
  assert.equal(JSON.parse(merged).auth.type, "bearer");
  await generateFrom(dir, changed(SHOP));
  assert.ok(dir.read("c.json") === merged);
  assert.deepEqual(backups(dir), []);
});

Deno.test("an edit of what was generated is named, and kept in a backup of its own", async () => {
  using dir = scratch();
  await generateFrom(dir, SHOP);
  const first = dir.read("c.json");
  const edits = [
    [/"ping", "tools\/list"/, (it) => {
      requestsOf(it).get("ping").request.header.push({ key: "X-Mine", value: "1" });
      requestsOf(it).get("tools/list").event[0].script.exec.push("pm.test('mine', () => {});");
    }],
    [/script, a folder or description, the variable strict/, (it) => {
      it.event[0].script.exec[0] = it.event[0].script.exec[0].replace("\n", "\nmine();\n");
      at(it, "01 Tools").description = "Mine";
      it.variable.find(({ key }) => key === "strict").value = "true";
    }],
  ];
  for (const [index, [pattern, edit]] of edits.entries()) {
    const collection = JSON.parse(first);
    edit(collection);
    dir.write("c.json", collection);
    assert.match((await generateFrom(dir, SHOP)).stderr, pattern);
    assert.deepEqual(dir.json(`c.backup-${index + 1}.json`), collection);
    assert.ok(dir.read("c.json") === first);
  }
});

Deno.test("a collection of 2.0, which has no marks, keeps its additions and a backup", async () => {
  using dir = scratch();
  await generateFrom(dir, OAUTH);
  const unmarked = dir.read("c.json").replace(/; \/\/ \w+\.\w+"/g, ';"')
    .replace(/\\n\/\/ What you add below.*"/, '"');
  dir.write("c.json", withAdditions(JSON.parse(unmarked)));
  assert.match((await generateFrom(dir, changed(OAUTH))).stderr, /older version/);
  assertKept(dir.json("c.json"));
  await generateFrom(dir, changed(OAUTH));
  assertKept(dir.json("c.json"));
  assert.deepEqual(backups(dir), ["c.backup-1.json"]);
});

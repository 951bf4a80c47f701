import assert from "node:assert/strict";
import { scratch } from "../support/cli.ts";
import { generateFrom, SHOP } from "./contracts.ts";

const FILE = "c.postman_environment.json";
type Dir = ReturnType<typeof scratch>;
type Entry = { key: string; value: string };

function valuesIn(dir: Dir) {
  return Object.fromEntries(dir.json(FILE).values.map(({ key, value }: Entry) => [key, value]));
}

/** Edits the environment as a user would. The app's export drops what it does not know. */
function edit(dir: Dir, changes: Record<string, string>, exported = false) {
  const document = dir.json(FILE);
  const values = Object.entries({ ...valuesIn(dir), ...changes }).map(([key, value]) => ({
    key,
    value,
  }));
  dir.write(FILE, exported ? { name: document.name, values } : { ...document, values });
}

for (const exported of [false, true]) {
  Deno.test(`generating again keeps a user's values${exported ? ", after an export" : ""}`, async () => {
    using dir = scratch();
    await generateFrom(dir, SHOP, "--body-variables");
    const mine = { header_authorization: "Bearer mine", team: "core", get_item_id: "7" };
    edit(dir, { ...mine, get_item_note: "far too long for it" }, exported);
    const { stderr } = await generateFrom(dir, SHOP, "--body-variables");
    assert.match(stderr, /get_item_note, far too long for it, no longer fits/);
    await generateFrom(dir, SHOP, "--body-variables");
    assert.partialDeepStrictEqual(valuesIn(dir), mine);
    assert.ok(valuesIn(dir).get_item_note.length <= 9);
  });
}

Deno.test("values that the user never touched follow the contract and --values", async () => {
  using dir = scratch();
  await generateFrom(dir, SHOP, "--body-variables");
  const values = dir.write("values.json", { get_item: { note: 'a "b"' } });
  await generateFrom(dir, { ...SHOP, prompts: [] }, "--body-variables", "--values", values);
  assert.deepEqual(Object.keys(valuesIn(dir)), [
    "baseUrl",
    "header_authorization",
    "get_item_id",
    "get_item_note",
  ]);
  assert.equal(valuesIn(dir).get_item_note, 'a \\"b\\"');
});

Deno.test("a user's values never move to another origin, and nothing is written", async () => {
  using dir = scratch();
  const elsewhere = ["--base-url", "https://other.example.com/mcp"];
  await generateFrom(dir, SHOP, ...elsewhere);
  assert.equal((await generateFrom(dir, SHOP)).code, 0);
  edit(dir, { header_authorization: "Bearer mine" });
  const before = [dir.read("c.json"), dir.read(FILE)];
  const { code, stderr } = await generateFrom(dir, SHOP, ...elsewhere);
  assert.equal(code, 2);
  assert.match(stderr, /shop\.example\.com[^]*--environment-out/);
  assert.ok(!stderr.includes("mine"));
  assert.deepEqual([dir.read("c.json"), dir.read(FILE)], before);
});

Deno.test("a file that is no environment, or plays another part, is not overwritten", async () => {
  using dir = scratch();
  for (const content of ['{"values": [', '{"name": "something else"}']) {
    dir.write(FILE, content);
    assert.equal((await generateFrom(dir, SHOP)).code, 2);
    assert.equal(dir.read(FILE), content);
  }
  const { code, stderr } = await generateFrom(dir, SHOP, "--environment-out", "./snapshot.json");
  assert.deepEqual([code, dir.json("snapshot.json")], [2, SHOP], stderr);
});

Deno.test("a client's secret never moves to another authorization server", async () => {
  using dir = scratch();
  const at = (host: string) => ({
    ...SHOP,
    protection: { token_endpoint: `https://${host}/token` },
  });
  await generateFrom(dir, at("id.example.com"));
  edit(dir, { oauthClientSecret: "mine" });
  const { code, stderr } = await generateFrom(dir, at("other.example.com"));
  assert.equal(code, 2);
  assert.match(stderr, /oauthClientSecret.*id\.example\.com/);
});

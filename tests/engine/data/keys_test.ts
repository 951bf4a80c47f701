import assert from "node:assert/strict";
import type { JsonObject } from "../../../src/common/json.ts";
import { keysIn } from "../../../src/engine/data/keys.ts";
import { mayPassOn } from "../../../src/engine/data/passable.ts";
import { recordsOf } from "../../../src/engine/data/records.ts";
import { valueOf } from "../../../src/engine/data/value.ts";
import type { Key } from "../../../src/engine/model/recipe.ts";
import { fc } from "../../support/fast_check.ts";

const said = (...texts: string[]) => ({ content: texts.map((text) => ({ type: "text", text })) });
const NOTE_ID: Key = { noun: "note", key: "id" };
const keys = (result: JsonObject, wanted = NOTE_ID) => keysIn(recordsOf(result), wanted, "such");
const texts = (result: JsonObject, wanted = NOTE_ID) => keys(result, wanted).map((it) => it.text);

Deno.test("a result's value is its structured content, else its JSON, else its text", () => {
  assert.deepEqual(valueOf({ ...said("1"), structuredContent: { a: 2 } }), { a: 2 });
  assert.deepEqual(valueOf(said('```json\n{"a": 1}\n```')), { a: 1 });
  assert.deepEqual(valueOf(said('{"a":1}', '{"a":2}')), [{ a: 1 }, { a: 2 }]);
  assert.equal(valueOf(said("Found:", "{}")), "Found:\n{}");
  assert.deepEqual(valueOf({ contents: [{ uri: "a://b", text: "[1]" }] }), [1]);
  assert.equal(valueOf({ messages: [{ content: { type: "text", text: "Hi" } }] }), "Hi");
  assert.equal(valueOf({ content: [] }), "");
});

Deno.test("ids are found in every style of listing", () => {
  for (
    const listing of [
      '[{"id":"n1"},{"id":"n2"}]',
      '{"data":{"items":[{"noteId":"n1","owner":{"id":"u9"}},{"noteId":"n2"}]},"tags":["a","b","c"]}',
      '{"users":[{"id":"u1"},{"id":"u2"},{"id":"u3"}],"notes":[{"ID":"n1"},{"ID":"n2"}]}',
      '{"edges":[{"node":{"id":"n1"}},{"node":{"id":"n2"}}]}',
      '{"n1":{"title":"Milk"},"n2":{"title":"Eggs"}}',
      '["n1","n2"]',
      '{"result":"n1: Milk\\nn2: Eggs"}',
      '{"result":"[{\\"id\\":\\"n1\\"},{\\"id\\":\\"n2\\"}]"}',
      'Found 2 notes:\n[{"id":"n1"},{"id":"n2"}]',
      '{"id":"n1"}\n{"id":"n2"}',
      "| Title | Note ID |\n|---|---|\n| Milk | `n1` |\n| Eggs | n2 |",
      "id,title\r\nn1,Milk\r\nn2,Eggs",
      "ID   TITLE\nn1   Milk\nn2   Eggs",
      "Found 2 notes\n\n- **Milk** (ID: n1)\n- **Eggs** (ID: n2)",
      "1. Milk\n   ID: n1\n   Tags: []\n2. Eggs\n   ID: n2",
      "## Milk\n\n- **ID**: n1\n\n## Eggs\n\n- **ID**: n2",
      "📝 ID: n1\nTitle: Milk\n---\n📝 ID: n2\nTitle: Eggs",
      "ID: n1, Title: Milk\nID: n2, Title: Eggs",
      "id=n1 title=Milk\nid=n2 title=Eggs",
      "{'id': 'n1', 'title': 'Milk'}\n{'id': 'n2', 'title': 'Eggs'}",
      "To do:\n  [HIGH] n1 - Milk\nDone:\n  n2 - Eggs",
      "[n1] Milk\n[n2] Eggs",
      "* Milk (#n1)\n* Eggs (#n2)",
      "n1,n2",
      "[{'id': 'n1', 'title': 'Milk'}, {'id': 'n2', 'title': 'Eggs'}]",
      "[Note(id='n1', title='Milk'), Note(id='n2', title='Eggs')]",
      "Notes: n1, n2",
    ]
  ) assert.deepEqual(texts(said(listing)), ["n1", "n2"], listing);
  const link = (uri: string) => ({ type: "resource_link", uri, name: "A note" });
  assert.deepEqual(texts({ content: [link("notes://all/n1"), link("note:n2")] }), ["n1", "n2"]);
});

Deno.test("names are found in lists and plain lines", () => {
  for (
    const listing of [
      "users\norder items",
      "Tables:\n- users\n- order items",
      "- users: who signs in\n- order items: what is sold",
      "1. **users** - 3 rows\n2. **order items** - 9 rows",
      "[TABLE] users\n[VIEW] order items",
      '{"tables":[{"table_name":"users"},{"table_name":"order items"}]}',
    ]
  ) {
    const found = texts(said(listing), { noun: "table", key: "" });
    assert.deepEqual(found, ["users", "order items"], listing);
  }
});

Deno.test("an empty listing has no keys", () => {
  for (
    const listing of ["No notes found.", "[]", '{"items":[],"total":0}', "Notes (0):\n  (none)", ""]
  ) {
    assert.deepEqual(texts(said(listing)), [], listing);
  }
});

Deno.test("a key is sure only when the server labels it, and its record is there", () => {
  const sure = (text: string) => keys(said(text)).map((it) => [it.text, it.sure]);
  assert.deepEqual(sure('[{"id":"a","deleted":true},{"id":"b"}]'), [["b", true], ["a", false]]);
  assert.deepEqual(sure('[{"slug":"a"}]'), [["a", false]]);
  assert.deepEqual(sure("n1 - Milk"), [["n1", false]]);
});

Deno.test("a key takes the argument's type, with every digit", () => {
  const listing = said('[{"id":9007199254740993},{"id":"7"},{"id":"x"}]');
  const values = keys(listing, { ...NOTE_ID, type: "integer" }).map((it) => it.text);
  assert.deepEqual(values, ["9007199254740993", "7"]);
  assert.equal(keys(listing, { ...NOTE_ID, type: "integer" })[1]!.value, 7);
  assert.equal(keys(listing)[0]!.value, "9007199254740993");
});

Deno.test("credentials, addresses, hidden files and key files are not passed on", () => {
  const never = `https://a.example/x //a/b 10.0.0.1 ::1 localhost db.internal cache.acme:6379 a@b.co
    .env a/.git/config ../up ~/x id_rsa certs/site.pem prod.env credentials.json db_password --force
    sk-abcdefghijklmnop ghp_abc eyJhbGciOi.x.y {{token}} $(id) q8Zr1LmN0pXc7VbT2yHs9KdE4`;
  for (const key of never.split(/\s+/)) assert.equal(mayPassOn(key), false, key);
  const fine = [
    "TASK-1",
    "Ada Lovelace",
    "/srv/docs/guide.md",
    "C:\\docs\\a.txt",
    "7c9e6679-7425-40de-944b-e07fc1f90ae7",
    ".",
  ];
  for (const key of fine) assert.equal(mayPassOn(key), true, key);
  assert.equal(mayPassOn("507f1f77bcf86cd799439011", true), true);
  assert.equal(mayPassOn("ghp_abc", true), false);
});

Deno.test("any answer is read without an error", () => {
  const pieces = fc.constantFrom(..."|,:=-*#[]{}()\"' \n\t1aé", "id", "__proto__", "---", ": ");
  const text = fc.array(pieces, { maxLength: 60, size: "max" }).map((parts) => parts.join(""));
  fc.assert(
    fc.property(fc.oneof(text, fc.json()), (answer) => {
      for (const key of texts(said(answer))) assert.ok(mayPassOn(key, true));
    }),
    { seed: 17, numRuns: 1500 },
  );
});

import assert from "node:assert/strict";
import { Refusal } from "../../examples/demo_server/features.ts";
import { parseJsonc } from "../../src/system/jsonc.ts";
import { withBlanks } from "../../src/values/blanks.ts";
import { scratch } from "../support/cli.ts";
import { fc } from "../support/fast_check.ts";
import { filesystemStdio } from "../support/servers.ts";
import { catalogOf, httpServer, runTest } from "../runner/servers.ts";

const blank = (name) => ({ name, required: true, description: `About ${name}`, sample: "x" });

Deno.test("--values-out lists what refused, changes nothing until filled in, and then mends it", async () => {
  using dir = scratch();
  const catalog = catalogOf("fine", "picky");
  catalog.templates.push({
    definition: { uriTemplate: "a://{id}", name: "thing" },
    completions: {},
    read: (uri) => uri === "a://real" ? { text: "here" } : undefined,
  });
  catalog.prompts.push({
    definition: { name: "ask", arguments: [{ name: "id", required: true, description: "Whom" }] },
    completions: {},
    text({ id }) {
      if (id !== "real") throw new Refusal(-32602, "Unknown id");
      return "hello";
    },
  });
  await using server = httpServer(catalog);
  const file = dir.file("values.jsonc");
  const first = await runTest(...server.target, "--values-out", file);
  const written = dir.read("values.jsonc");
  assert.deepEqual(await parseJsonc(written, file), {
    picky: {},
    $templates: { "a://{id}": {} },
    $prompts: { ask: {} },
  });
  assert.match(written, /\/\/ \(required\) Which one\n {4}\/\/ "id": /);

  const untouched = await runTest(...server.target, "--values", file, "--values-out", file);
  assert.equal(first.summary.skippedByReason["needs-values"], 3);
  assert.deepEqual(untouched.having("skipped"), first.having("skipped"));
  assert.equal(dir.read("values.jsonc"), written);

  dir.write("values.jsonc", written.replace(/\/\/ "id": .*/g, '"id": "real",'));
  assert.equal((await runTest(...server.target, "--values", file)).code, 0);
});

Deno.test("only what is missing is added to a file, around the user's values and comments", async () => {
  const mine =
    '// mine\r\n{\r\n  "t": {"a": 12345678901234567890 /* kept */},\r\n  "$templates": {"thing": {}}\r\n}';
  const wanted = [
    { keys: ["t"], blanks: [blank("a"), blank("b")] },
    { keys: ["u"], blanks: [] },
    { section: "$templates", keys: ["a://{id}", "thing"], blanks: [blank("id")] },
  ];
  const text = await withBlanks(mine, wanted, "v.json");
  assert.equal(
    text.replaceAll("\r\n", "\n"),
    `// mine
{
  "u": {
  },
  "t": {
    // (required) About b
    // "b": "x",
"a": 12345678901234567890 /* kept */},
  "$templates": {"thing": {
      // (required) About id
      // "id": "x",
}}
}`,
  );
  assert.doesNotMatch(text, /(?<!\r)\n/);
  assert.equal(await withBlanks(text, wanted, "v.json"), text);
  await assert.rejects(withBlanks("[]", wanted, "v.json"), /it is no object/);
});

Deno.test("no text from a server gets out of its comment or its key", async () => {
  const hostile = fc.array(
    fc.constantFrom("\n", "\r", "\u2028", "*/", '"', "\\", "}", ",", '"x": 1', "\x1b", "__proto__"),
  )
    .map((parts) => parts.join(""));
  await fc.assert(
    fc.property(hostile, hostile, async (name, words) => {
      const blanks = [{ name, required: false, description: words, sample: words }];
      const text = await withBlanks(undefined, [{ keys: [name], serverWords: words, blanks }], "v");
      assert.deepEqual(Object.entries(await parseJsonc(text, "v")), [[name, {}]]);
      const filled = await parseJsonc(text.replace(/^ {4}\/\/ (?=")/m, ""), "v");
      assert.deepEqual(Object.entries(Object.values(filled)[0]), [[name, words]]);
    }),
    { seed: 5, numRuns: 200 },
  );
});

Deno.test("the filesystem server is left untouched, and is green with values and a baseline", async () => {
  using files = scratch();
  using dir = scratch();
  const note = files.write("note.txt", "one\ntwo\n");
  const picture = files.write("dot.png", new Uint8Array([137, 80, 78, 71]));
  const contents = () =>
    [...Deno.readDirSync(files.path)].map((
      { name },
    ) => [name, files.read(name), Deno.statSync(files.file(name)).mtime]).sort();
  const before = contents();
  const target = ["--no-real-data", ...(await filesystemStdio(files.path)).target];

  const first = await runTest(...target, "--values-out", dir.file("values.jsonc"));
  assert.equal(first.code, 1);
  assert.ok(first.summary.skippedByReason["switched-off"] > 0);

  let tool;
  const filled = dir.read("values.jsonc").split("\n").map((line) => {
    tool = /^ {2}"(\w+)": \{/.exec(line)?.[1] ?? tool;
    const path = /media/.test(tool) ? picture : /read|info/.test(tool) ? note : files.path;
    return line.replace(/\/\/ "path": .*/, `"path": ${JSON.stringify(path)},`);
  });
  const flags = [
    ...target,
    "--values",
    dir.write("values.jsonc", filled.join("\n")),
    "--baseline",
    dir.file("known.json"),
  ];
  const second = await runTest(...flags, "--update-baseline");
  assert.ok(second.summary.failed < first.summary.failed);
  assert.ok(second.having("pass").includes("read_text_file - valid, required attributes only"));
  assert.equal((await runTest(...flags)).code, 0);
  assert.deepEqual(contents(), before);
});

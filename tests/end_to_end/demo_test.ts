import assert from "node:assert/strict";
import { projectPath, scratch } from "../support/cli.ts";
import { dataPath, noData } from "../support/data.ts";
import { demoHttp } from "../support/servers.ts";
import { assertClean, directly, generate, requestsIn, underNewman } from "./runs.ts";
import { ERAS } from "./scenarios.ts";
import { sideBySide, type Step } from "./side_by_side.ts";

const CLEANUP = "nothing that this run created is left";
const VALUES = ["--values", projectPath("examples/values.json")];

async function runExample(script: string, ...args: string[]) {
  const { code, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", projectPath(`examples/${script}`), ...args],
  }).output();
  const decoder = new TextDecoder();
  assert.equal(code, 0, decoder.decode(stderr));
  return decoder.decode(stdout);
}

Deno.test("the demo's collection is green, with only its writing tool skipped", (context) =>
  sideBySide(
    context,
    ERAS.flatMap((era) =>
      [[], ["--body-variables", ...VALUES]].map((
        flags,
      ): Step => [`${era} ${flags[0] ?? ""}`, async () => {
        await using server = demoHttp(era);
        const outcome = await underNewman(await generate([...server.target, ...flags]));
        assertClean(outcome, 50);
        const unproved = outcome.cases.filter(({ verdict }) => verdict !== "pass");
        // The query in the values file finds one item, which no limit can shorten.
        const expected = flags.length > 0 ? /^save_note - |'limit' takes effect/ : /^save_note - /;
        assert.deepEqual(
          unproved.filter(({ name }) => !expected.test(name)).map(({ name }) => name),
          [CLEANUP],
        );
      }])
    ),
  ));

Deno.test("the demo in both eras is green under --strict --allow-writes", async () => {
  await using server = demoHttp("both");
  for (const version of ["auto", "legacy"]) {
    const flags = ["--strict", "--allow-writes", "--protocol-version", version];
    const outcome = await directly([...server.target, ...flags]);
    // The demo has no tool that removes a note.
    const others = outcome.cases.filter(({ verdict }) => verdict !== "pass");
    assert.ok(outcome.green);
    assert.deepEqual(
      new Set(outcome.problems.map(({ check }) => check)),
      new Set(["cleanup.left"]),
    );
    assert.deepEqual(others.filter(({ name }) => !name.startsWith("save_note - ")), [{
      name: CLEANUP,
      verdict: "warning",
    }]);
  }
});

for (const era of ERAS) {
  Deno.test(`a folder or a request of the ${era} demo passes when run alone`, async (context) => {
    await using server = demoHttp(era);
    const generated = await generate([...server.target, "--body-variables"]);
    const requests = requestsIn(generated.collection);
    const folders = new Set(requests.map(({ path }) => path[0]!));
    folders.delete("01 Tools");
    // Writing is switched off.
    folders.delete("04 Records");
    folders.delete("98 Clean-up");
    const alone = [
      ...folders,
      "tool: add",
      "tools/list",
      "greet - valid, all attributes",
      "greet - missing required 'name' -> error",
      "resources/read readme",
      "prompts/get summarize - required arguments only",
      requests.findLast(({ item }) => item.name !== CLEANUP)!.item.name,
    ];
    await sideBySide(
      context,
      alone.map((folder) => [folder, async () => {
        const outcome = await underNewman(generated, { folder });
        assertClean(outcome, Math.max(1, outcome.cases.length));
      }]),
    );
  });
}

Deno.test("a body variable that is changed at run time reaches the server", async () => {
  await using server = demoHttp("modern");
  const generated = await generate([...server.target, "--body-variables"]);
  const folder = "greet - valid, all attributes";
  const { problems } = await underNewman(generated, {
    folder,
    variables: { greet_language: "fr" },
  });
  assert.match(problems[0]!.text, /language/);
});

Deno.test("the original's snapshot gives the original's folders and request names", {
  ignore: noData,
}, async () => {
  const generated = await generate(["--from-snapshot", dataPath("original-demo.snapshot.json")]);
  const ours = requestsIn(generated.collection).map(({ item, path }) =>
    [...path, item.name].join(" > ")
  );
  const tool = (name: string, required: string[], optional: string[]) => {
    const variants = [
      "all attributes",
      ...optional.length ? ["required attributes only"] : [],
      ...optional.map((it) => `required + optional '${it}'`),
    ];
    const wrongTypes = [
      ...required.map((it) => `required '${it}'`),
      ...optional.map((it) => `optional '${it}'`),
    ];
    return [
      ...variants.map((it) => `valid > ${name} - valid, ${it}`),
      ...required.map((it) =>
        `missing required -> error > ${name} - missing required '${it}' -> error`
      ),
      ...wrongTypes.map((it) => `wrong type -> error > ${name} - wrong type for ${it} -> error`),
    ].map((it) => `01 Tools > tool: ${name} > ${it}`);
  };
  const original = [
    ...["initialize", "notifications/initialized", "ping"].map((it) => `00 Lifecycle > ${it}`),
    "01 Tools > tools/list",
    ...tool("add", ["a", "b"], []),
    ...tool("greet", ["name"], ["language", "excited"]),
    ...tool("search_items", ["query"], ["limit", "tags", "filters"]),
    "01 Tools > tools/call unknown tool -> error",
    ...["list", "templates/list", "read readme", "read missing 'uri' -> error"]
      .map((it) => `02 Resources > resources/${it}`),
    "03 Prompts > prompts/list",
    ...["all arguments", "required arguments only", "missing required 'text' -> error"]
      .map((it) => `03 Prompts > prompts/get summarize - ${it}`),
    "90 Protocol > unknown method -> -32601",
    ...["2025-11-25", "2025-06-18", "unknown version 1999-01-01"]
      .map((it) => `91 Protocol versions > initialize with ${it}`),
    "99 Teardown > terminate session (DELETE)",
  ];
  assert.deepEqual(original.filter((name) => !ours.includes(name)), []);
});

Deno.test("the example collection and environment are what regenerate.ts writes", async () => {
  using folder = scratch();
  await runExample("regenerate.ts", folder.path);
  for (const name of ["demo.postman_collection.json", "demo.postman_environment.json"]) {
    const committed = Deno.readTextFileSync(projectPath(`examples/${name}`));
    assert.ok(committed === folder.read(name), `${name} is stale: run examples/regenerate.ts`);
  }
});

Deno.test("the demo script prints newman's report and exits 0", async () => {
  assert.match(await runExample("demo.ts"), /add - valid, all attributes[^]*assertions/);
});

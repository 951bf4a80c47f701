import assert from "node:assert/strict";
import { Secrets } from "../../src/common/secrets.ts";
import { textOf } from "../../src/target/expansion.ts";
import { Variables } from "../../src/target/variables.ts";
import { scratch } from "../support/cli.ts";
import { fc } from "../support/fast_check.ts";
import { pending, refusal, resolved, savedOnWindows } from "./helpers.ts";

const awkward = fc.string({ unit: fc.constantFrom(..."a \"'\\\n$&}é=") });

function variablesOf(environment) {
  const variables = new Variables(new Secrets());
  variables.replace({ environment });
  return variables;
}

Deno.test("variables nest, and a cycle or an explosion is refused", () => {
  const doubling = Array.from({ length: 19 }, (_, n) => [`v${n}`, `{{v${n + 1}}}`.repeat(9)]);
  const variables = variablesOf({
    ...Object.fromEntries([...doubling, ["v19", "x"]]),
    url: "http://{{host}}:{{port}}",
    host: "localhost",
    port: 3000,
    loop: "a{{loop}}",
  });
  assert.equal(textOf(variables.resolve("{{url}}/mcp", "it")), "http://localhost:3000/mcp");
  assert.throws(() => variables.resolve("{{loop}}", "it"), /\{\{loop\}\} in it refers to itself/);
  assert.throws(() => variables.resolve("{{v0}}", "it"), /limit of 64 MiB/);
  assert.throws(() => variables.resolve("{{constructor}}", "it"), /is not set/);
  assert.match(textOf(variables.resolve("{{$guid}} {{$timestamp}}", "it")), /^[\da-f-]{36} \d+$/);
});

Deno.test("a variable's value is always exactly one word of a command", async () => {
  await fc.assert(
    fc.property(awkward, async (value) => {
      const { args } = await resolved(
        "--stdio",
        "server {{v}} --a={{v}}",
        "--env-var",
        `v=${value}`,
      );
      assert.deepEqual(args, [value, `--a=${value}`]);
    }),
    { seed: 5 },
  );
});

Deno.test("a variable in a JSON string stays that string; outside one it is JSON", async () => {
  await fc.assert(
    fc.property(awkward, (text) => {
      const json = variablesOf({ text, n: "7" }).resolveJson('["\\"{{text}}", {{n}}]', "it");
      assert.deepEqual(JSON.parse(json), [`"${text}`, 7]);
    }),
    { seed: 6 },
  );
});

Deno.test("an environment is read from JSON or YAML, as a list or a map, however it was saved", async () => {
  using dir = scratch();
  const rows = [
    { key: "team", value: "Zoë", enabled: true },
    { key: "id", value: "007" },
    { key: "id", value: "off", enabled: false },
  ];
  for (
    const [name, text] of [
      ["export.json", JSON.stringify({ name: "Local", values: rows }, null, 2)],
      ["api.postman_environment", JSON.stringify({ environment: { values: rows } })],
      ["map.yaml", "values:\n  team: Zoë\n  id: 007\n"],
      [
        "list.environment.yaml",
        "name: Local\nvalues:\n  - key: team\n    value: Zoë\n  - {key: id, value: 007}\n" +
        "  - {key: id, value: off, disabled: true}\n",
      ],
    ]
  ) {
    for (const saved of [text, savedOnWindows(text)]) {
      const file = dir.write(name, saved);
      const { args } = await resolved("-e", file, "--stdio", "server {{team}} {{id}}");
      assert.deepEqual(args, ["Zoë", "007"], name);
    }
  }
});

Deno.test("--env-var overrides -e, in the URL, headers and arguments", async () => {
  using dir = scratch();
  const file = dir.write("e.json", { values: { host: "file.example", token: "from-the-file" } });
  const flags = ["-e", file, "--env-var", "token=a=b", "--url", "http://{{host}}/mcp"];
  const target = await resolved(...flags, "-H", "X-Token: {{token}}");
  assert.equal(target.url, "http://file.example/mcp");
  assert.equal(target.shownUrl, "http://{{url_host}}/mcp");
  assert.match(target.flags, /^--url 'http:\/\/\{\{host\}\}\/mcp' .* --environment /);
  assert.deepEqual(target.headers, { "X-Token": "a=b" });
  assert.equal((await pending(...flags)).substitute("<{{token}}>"), "<a=b>");
});

Deno.test("an unset variable is an error that suggests a name and a flag", async () => {
  const flags = ["--url", "http://localhost/", "-H", "A: {{tokne}}"];
  await refusal(flags, /\{\{tokne\}\} in a value of -H is not set.*--env-var "tokne=VALUE"/s);
  await refusal([...flags, "--env-var", "token=1"], /Did you mean "token"/);
});

Deno.test("braces after -- and in --env are left alone until variables are given", async () => {
  const target = await resolved("--allow-stdio", "--env", "T={{a}}", "--", "docker", "{{.Id}}");
  assert.deepEqual([target.args, target.env], [["{{.Id}}"], { T: "{{a}}" }]);
});

Deno.test("a file that is no environment is refused with its place", async () => {
  using dir = scratch();
  for (
    const [name, text, pattern] of [
      ["a.json", '{"token": "x"}', /a\.json, line 1, column 1: this is not a Postman environment/],
      ["b.yaml", "values:\n  a: b: hunter2\n", /b\.yaml, line 2, column 6: this is not valid YAML/],
      ["c.yaml", "values:\n  - value: hunter2\n", /line 2, column 5: this row has no "key"/],
      ["d.yaml", "values:\n  a: {{b}}\n", /line 2, column 6: .*a \{\{variable\}\} without quotes/],
      ["e.yaml", "values:\n  a: *hunter2\n", /e\.yaml.* not valid YAML/],
    ]
  ) {
    const shown = await refusal(
      ["--url", "http://localhost/", "-e", dir.write(name, text)],
      pattern,
    );
    assert.doesNotMatch(shown, /hunter2/);
  }
});

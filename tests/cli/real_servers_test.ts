import assert from "node:assert/strict";
import { cli } from "../support/cli.ts";
import { everythingHttp, everythingStdio, sdkHttp } from "../support/servers.ts";

function runnerFor(target: string[]) {
  return async (line: string, expected = 0) => {
    const result = await cli([...line.split(" "), ...target]);
    assert.equal(result.code, expected, `${line}: ${result.stderr}`);
    return { ...result, json: () => JSON.parse(result.stdout) };
  };
}

async function everyCommandWorks(target: string[]) {
  const run = runnerFor(target);
  const [inspect, tools, sum, resources, templates, read, prompts, prompt] = await Promise.all([
    "inspect",
    "tools list --json",
    "tools call get-sum --arg a=2 --arg b=3",
    "resources list",
    "resources templates list",
    "resources read demo://resource/dynamic/text/1",
    "prompts list",
    "prompts get args-prompt --arg city=Oslo",
  ].map((line) => run(line)));
  assert.match(inspect.stdout, /^protocol: 2025-11-25\nera: legacy$/m);
  assert.match(inspect.stdout, /^Tools \(\d+\):$[^]*^- get-sum\(a\*, b\*\)$[^]*\(\* = required\)/m);
  assert.ok(tools.json().tools.some(({ name }: { name: string }) => name === "echo"));
  assert.equal(sum.stdout, "The sum of 2 and 3 is 5.\n");
  assert.match(resources.stdout, /^demo:\/\/resource\/static\/\S+ +\S+ +text\/markdown/m);
  assert.match(templates.stdout, /^demo:\/\/resource\/dynamic\/text\/\{resourceId\} /m);
  assert.match(read.stdout, /^Resource 1: /);
  assert.match(prompts.stdout, /^args-prompt\(city\*, state\) /m);
  assert.match(prompt.stdout, /^user:\n.*Oslo/);
}

Deno.test("every command works against server-everything on stdio", async () => {
  await everyCommandWorks((await everythingStdio()).target);
});

Deno.test("every command works against server-everything on HTTP+SSE", async () => {
  await using server = await everythingHttp("sse");
  await everyCommandWorks(server.target);
});

Deno.test("against server-everything on Streamable HTTP", async (t) => {
  await using server = await everythingHttp();
  const run = runnerFor(server.target);
  await t.step("every command works", () => everyCommandWorks(server.target));

  await t.step("binary content is summarized, and kept with --json", async () => {
    const image = await run("tools call get-tiny-image");
    assert.match(image.stdout, /^\[image: image\/png, \d+ bytes\]$/m);
    const read = "resources read demo://resource/dynamic/blob/1";
    const [text, json] = await Promise.all([run(read), run(`${read} --json`)]);
    const { length } = atob(json.json().contents[0].blob);
    assert.match(text.stdout, new RegExp(`^\\[binary resource: demo:.*, ${length} bytes\\]\n$`));
  });

  await t.step("progress shows on stderr, unless --quiet", async () => {
    const call = "tools call trigger-long-running-operation --arg duration=0.02 --arg steps=2";
    const [loud, quiet] = await Promise.all([run(call), run(`${call} -q`)]);
    assert.match(loud.stderr, /progress: 1\/2/);
    assert.deepEqual([quiet.stdout, quiet.stderr], [loud.stdout, ""]);
  });

  await t.step("a slow call ends at --timeout-request with exit 1", async () => {
    const call = "tools call trigger-long-running-operation --arg duration=600";
    assert.match((await run(`${call} --timeout-request 300`, 1)).stderr, /--timeout/);
  });

  await t.step("a refused call is exit 1 and a mistyped tool exit 2", async () => {
    const refused = await run('tools call get-sum --args {"a":"x","b":1} --json', 1);
    assert.equal(refused.json().isError, true);
    assert.match((await run("tools call get-summ", 2)).stderr, /Did you mean "get-sum"\?/);
  });

  await t.step("a modern-only run is refused by this legacy server", async () => {
    assert.match((await run("inspect --protocol-version 2026-07-28", 1)).stderr, /2026-07-28/);
  });
});

Deno.test("every command works against a modern-only SDK server", async () => {
  await using server = await sdkHttp("modern");
  const run = runnerFor(server.target);
  const [inspect, tools, call, resources, templates, read, prompts, prompt] = await Promise.all([
    "inspect --json",
    "tools list",
    // The SDK refuses this call unless the region is mirrored in a header.
    "tools call forecast --arg region=Zürich --arg days=2 --json",
    "resources list --json",
    "resources templates list --json",
    "resources read weather://cities/Oslo",
    "prompts list --json",
    "prompts get packing_list --arg city=Oslo --json",
  ].map((line) => run(line)));
  const { era, protocol_version, counts, instructions } = inspect.json();
  assert.deepEqual([era, protocol_version, instructions], ["modern", "2026-07-28", null]);
  assert.deepEqual(counts, { tools: 3, resources: 1, resource_templates: 1, prompts: 1 });
  assert.match(tools.stdout, /^forecast\(region\*, days, unit\) +The weather of the coming days/);
  assert.equal(call.json().structuredContent.region, "Zürich");
  assert.equal(resources.json().resources[0].uri, "weather://about");
  assert.equal(templates.json().resourceTemplates[0].uriTemplate, "weather://cities/{city}");
  assert.equal(read.stdout, "Mild in Oslo.");
  assert.equal(prompts.json().prompts[0].name, "packing_list");
  assert.equal(prompt.json().messages[0].content.text, "What do I pack for Oslo?");

  const missing = await run("resources read weather://cities/Atlantis --json", 1);
  assert.equal(missing.json().error.rpc.code, -32602);
  assert.match((await run("inspect --protocol-version legacy", 1)).stderr, /2026-07-28/);
});

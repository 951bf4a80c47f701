import assert from "node:assert/strict";
import { cli, scratch } from "../support/cli.ts";
import { runNewman } from "../support/newman.ts";
import { catalogOf, httpServer, runTest, stdioTarget, TOOLS_ONLY } from "../runner/servers.ts";

const said = (text, isError = false) => ({ content: [{ type: "text", text }], isError });

/** A server whose one tool works only with its optional `folder`, and not at all once `broken`. */
function needsFolder() {
  const catalog = catalogOf("a");
  const [tool] = catalog.tools;
  const { call, definition: { inputSchema } } = tool;
  Object.assign(inputSchema.properties, { folder: { type: "string" }, all: { type: "boolean" } });
  const state = { broken: false };
  tool.call = (args) => {
    if (state.broken || typeof args.folder !== "string") return said("No folder is set", true);
    return typeof (args.all ?? true) === "boolean" ? call(args) : said("all is no boolean", true);
  };
  return { ...httpServer(catalog), state };
}

Deno.test("a given optional value is in every call, and its being required is one failure", async () => {
  using dir = scratch();
  await using server = needsFolder();
  const values = dir.write("v.json", { a: { folder: "/srv" } });
  const flags = [...server.target, ...TOOLS_ONLY, "--no-constraint-tests", "--values", values];
  const run = await runTest(...flags);
  assert.deepEqual(run.having("fail"), ["a - valid, required attributes only"]);
  assert.match(run.stdout, /optional attribute 'folder' is really required/);
  assert.deepEqual(run.having("skipped"), []);
  assert.ok(run.having("pass").includes("a - wrong type for optional 'all' -> error"));

  flags.push("--baseline", dir.file("known.json"));
  await runTest(...flags, "--update-baseline");
  await cli(["generate", ...flags, "-o", dir.file("c.json")]);
  assert.ok((await runNewman(dir.file("c.json"))).green);
  const folder = "a - valid, required attributes only";
  assert.ok((await runNewman(dir.file("c.json"), { folder })).green);
  server.state.broken = true;
  assert.deepEqual((await runTest(...flags)).having("fail"), [
    "a - valid, required + optional 'folder'",
  ]);
});

Deno.test("a known failure of the control does not hide that the call which worked is refused", async () => {
  using dir = scratch();
  await using server = needsFolder();
  const flags = [
    ...server.target,
    ...TOOLS_ONLY,
    "--no-real-data",
    "--baseline",
    dir.file("known.json"),
  ];
  await runTest(...flags, "--update-baseline");
  assert.equal((await runTest(...flags)).code, 0);
  server.state.broken = true;
  assert.deepEqual((await runTest(...flags)).having("fail"), [
    "a - valid, required + optional 'folder'",
  ]);
});

Deno.test("a success that only says that the made-up file is missing is no pass", async () => {
  using dir = scratch();
  const catalog = catalogOf("misses", "reads");
  const properties = { path: { type: "string" } };
  for (const tool of catalog.tools) {
    tool.definition.inputSchema = { type: "object", properties, required: ["path"] };
    const ending = tool.definition.name === "misses" ? "does not exist" : "has 3 lines";
    tool.call = ({ path }) => said(`${path} ${ending}`);
  }
  await using server = httpServer(catalog);
  const run = await runTest(
    ...server.target,
    "--no-protocol-tests",
    "--no-negative-tests",
    "--no-constraint-tests",
    "--values-out",
    dir.file("v.json"),
  );
  assert.deepEqual(dir.read("v.json").match(/"(misses|reads)"/g), ['"misses"']);
  assert.deepEqual(run.having("warning"), ["misses - valid, all attributes"]);
  assert.ok(run.having("pass").includes("reads - valid, all attributes"));
});

Deno.test("the test command that generate suggests leaves out the same tools", async () => {
  using dir = scratch();
  const options = ["--exclude-tool", "b*", "--strict", "--snapshot-out", "s.json"];
  const args = ["generate", ...options, ...stdioTarget(dir.path, "a", "b")];
  const { stderr } = await cli(args, { cwd: dir.path });
  assert.match(stderr, /mcp2postman test --stdio .* --exclude-tool 'b\*' --strict\n/);
});

Deno.test("no valid call to a tool that writes changes or drops a given value", async () => {
  using dir = scratch();
  const catalog = catalogOf("write_invoice");
  const [tool] = catalog.tools;
  tool.definition.inputSchema.properties.stage = { enum: ["live", "sandbox", null] };
  const stages = [];
  tool.call = ({ stage }) => said(`call ${stages.push(stage)}`);
  await using server = httpServer(catalog);
  const values = dir.write("v.json", { write_invoice: { stage: "sandbox" } });
  const flags = ["--no-negative-tests", "--allow-writes", "--values", values];
  assert.equal((await runTest(...server.target, ...TOOLS_ONLY, ...flags)).code, 0);
  assert.deepEqual([...new Set(stages)], ["sandbox"]);
});

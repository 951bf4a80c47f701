import assert from "node:assert/strict";
import { httpHandler } from "../../examples/demo_server/http.ts";
import { ERAS } from "../../examples/demo_server/protocol.ts";
import type { JsonObject } from "../../src/common/json.ts";
import { scratch } from "../support/cli.ts";
import { recordServer, type RecordServerOptions, toolOf } from "../support/record_server/server.ts";
import { type StyleName, STYLES } from "../support/record_server/styles.ts";
import { serve } from "../support/servers.ts";
import { assertNewmanAgrees, FULL, runDirectly, VALID_ONLY } from "./real_data_runs.ts";
import { directly, generate, lines, underNewman } from "./runs.ts";
import { warmCli } from "./warm_cli.ts";

const TEXT = { type: "string" };

/** A tool whose arguments are all required text. */
function tool(name: string, required: string[], run: Parameters<typeof toolOf>[1], more = {}) {
  const properties = Object.fromEntries(required.map((it) => [it, TEXT]));
  return toolOf({ name, inputSchema: { type: "object", properties, required }, ...more }, run);
}

/** A server with only these tools. */
function only(...tools: ReturnType<typeof tool>[]): RecordServerOptions {
  return {
    style: "json",
    prepare: (catalog) => Object.assign(catalog, { tools, prompts: [], templates: [] }),
  };
}

function refuse(words: string): never {
  throw new Error(words);
}

for (const style of Object.keys(STYLES) as StyleName[]) {
  Deno.test(`every tool, prompt and template is reached with no set-up (${style})`, async () => {
    const flags = ["--no-protocol-tests", "--no-constraint-tests"];
    const direct = await runDirectly({ style }, flags);
    assert.deepEqual(lines(direct.findings.filter(({ verdict }) => verdict !== "pass")), []);
    const checks = new Set(direct.findings.map(({ check }) => check));
    for (const check of ["same-record", "limit", "filter", "pages", "found"]) {
      assert.ok(checks.has(`data.${check}`), check);
    }
    if (!FULL && style !== "markdown") return;
    const { collection, environment, snapshot } = await assertNewmanAgrees(
      { style },
      direct,
      /./,
      flags,
    );
    assert.doesNotMatch(JSON.stringify([collection, environment, snapshot]), /TIC-\d|Printer jam/);
  });
}

Deno.test("one case alone finds its keys through the levels above it, and says where they came from", async () => {
  await using server = recordServer({ style: "structured", readOnly: true });
  const { stdout } = await warmCli([
    "test",
    "--json",
    ...server.target,
    "--case",
    "get_comment - valid, all attributes",
  ]);
  const ran = JSON.parse(stdout).cases.find((it: JsonObject) =>
    String(it.name).startsWith("get_comment")
  );
  assert.equal(ran.verdict, "pass");
  assert.deepEqual(ran.origins, [
    { argument: "comment_id", origin: "the answer of list_comments" },
    { argument: "ticket_id", origin: "the answer of search_tickets" },
  ]);
});

Deno.test("an invalid call has real keys beside the one rule that it breaks", async () => {
  const { calls } = await runDirectly({ style: "markdown" }, ["--no-protocol-tests"]);
  const sent = calls.filter(({ name }) => name === "acme_comment_view").map(({ args }) => args);
  assert.ok(sent.some((args) => args.id === undefined && /^TIC-/.test(`${args.ticket_id}`)));
  assert.ok(sent.some((args) => args.id === "COM-8" && typeof args.ticket_id === "object"));
});

Deno.test("a value that the user gave wins, and leads to the keys below it", async () => {
  using files = scratch();
  const tools = { acme_ticket_view: { id: "TIC-7" }, acme_comment_view: { ticket_id: "TIC-6" } };
  const values = files.write("values.json", JSON.stringify(tools));
  const prepare: RecordServerOptions["prepare"] = (_, store) =>
    store.add("comment", { title: "Late", parent: "TIC-6" });
  const { calls } = await runDirectly({ style: "markdown", prepare }, [
    ...VALID_ONLY,
    "--values",
    values,
  ]);
  const sentTo = (tool: string) =>
    calls.filter(({ name }) => name === tool).map(({ args }) => args);
  assert.deepEqual(sentTo("acme_ticket_view"), [{ id: "TIC-7" }]);
  assert.deepEqual(sentTo("acme_comment_view"), [{ ticket_id: "TIC-6", id: "COM-10" }]);
});

Deno.test("--no-real-data passes nothing on, and an excluded tool is not asked", async () => {
  const off = await runDirectly({ style: "markdown" }, [...VALID_ONLY, "--no-real-data"]);
  assert.doesNotMatch(JSON.stringify(off.calls), /[A-Z]{3}-\d/);
  assert.ok(off.problems.every(({ check }) => check === "call.needs-values") && !off.green);
  const { calls } = await runDirectly({ style: "markdown" }, [
    ...VALID_ONLY,
    "--exclude-tool",
    "*_list",
  ]);
  assert.deepEqual(calls.filter(({ name }) => name.endsWith("_list")), []);
});

Deno.test("no credential, address, hidden file or doubtful tool gets what was listed, in both runners", async () => {
  const hooks = ["https://hooks.example/a", "10.1.2.3", "ghp_abcdefghijklmnop", "hook-7"];
  const files = [".env", "id_rsa", "site.pem", "notes"];
  const listed = (...ids: string[]) => () => ({ items: ids.map((id) => ({ id, name: id })) });
  const options = only(
    tool("list_hooks", [], listed(...hooks)),
    tool("get_hook", ["hook_id"], () => refuse("Not found")),
    tool(
      "list_directory",
      ["path"],
      ({ path }) =>
        path === "."
          ? files.map((it) => `[${it === "notes" ? "DIR" : "FILE"}] ${it}`).join("\n")
          : path === "notes"
          ? "[FILE] milk.txt"
          : refuse("No such file"),
    ),
    tool(
      "read_file",
      ["path"],
      ({ path }) => path === "notes/milk.txt" ? "Milk" : refuse("No such file"),
    ),
    tool("list_secrets", [], listed("vault-1")),
    tool("get_secret", ["name"], () => "none"),
    tool("list_queues", [], listed("queue-1")),
    tool("get_next_job", ["queue_id"], () => "none"),
    tool("get_message", ["queue_id"], () => "none", {
      description: "Gets one, and marks it as read.",
    }),
    tool("purge_queue", ["queue_id"], () => "none"),
  );
  const flags = [...VALID_ONLY, "--allow-writes"];
  const direct = await runDirectly(options, flags);
  for (const { calls } of [direct, await assertNewmanAgrees(options, direct, /./, flags)]) {
    const sent = JSON.stringify(calls.map(({ args }) => args));
    assert.match(sent, /hook-7/);
    assert.match(sent, /notes\/milk.txt/);
    assert.doesNotMatch(sent, /hooks\.example|10\.1|ghp_|\.env|id_rsa|\.pem|vault-1|queue-1/);
  }
});

Deno.test("a resource that lists records is a source too", async () => {
  const { calls, problems } = await runDirectly({
    style: "json",
    prepare(catalog) {
      only(tool("get_note", ["id"], ({ id }) => id === "n7" ? { id } : refuse("Not found")))
        .prepare!(catalog, null!);
      catalog.resources = [{
        definition: { uri: "notes://all", name: "notes" },
        contents: { text: '[{"id":"n7"}]' },
      }];
    },
  });
  assert.deepEqual([calls, problems], [
    [1, 2].map(() => ({ name: "get_note", args: { id: "n7" } })),
    [],
  ]);
});

Deno.test("an echo that is garbled, or is another call's, fails in both runners", async () => {
  let shared = "";
  const echoes: Record<string, (text: string) => string> = {
    echo_intact: (text) => `You said: ${text}`,
    echo_garbled: (text) => new TextDecoder("latin1").decode(new TextEncoder().encode(text)),
    echo_shared: () => shared,
  };
  const annotations = { readOnlyHint: true };
  const tools = Object.entries(echoes).map(([name, echo]) =>
    tool(name, ["message"], ({ message }) => echo(String(message)), { annotations })
  );
  const catalog = {
    info: { name: "echo", version: "1" },
    instructions: "",
    tools,
    resources: [],
    templates: [],
    prompts: [],
  };
  const handler = httpHandler(catalog, ERAS.get("modern")!);
  await using server = serve(async (request) => {
    const { params } = await request.clone().json();
    if (params?.name === "echo_shared") {
      shared = params.arguments.message;
      await new Promise((resolve) => setTimeout(resolve, /^m2p\w+$/.test(shared) ? 250 : 0));
    }
    return handler(request);
  });
  const flags = [...server.target, ...VALID_ONLY];
  for (
    const { problems } of [
      await directly(flags, warmCli),
      await underNewman(await generate(flags, warmCli)),
    ]
  ) {
    assert.deepEqual(problems.map((it) => `${it.case.split(" ")[0]} ${it.check}`), [
      "echo_garbled data.echo",
      "echo_shared data.echo",
    ]);
  }
});

Deno.test("an offset and a page number must lead to the next page too", async () => {
  const rows = [1, 2, 3, 4, 5].map((id) => ({ id }));
  const paged = (name: string, by: string, start: (at: number, limit: number) => number) =>
    toolOf({
      name,
      inputSchema: {
        type: "object",
        properties: { limit: { type: "integer" }, [by]: { type: "integer" } },
      },
    }, (args) => {
      const limit = Number(args.limit ?? 10);
      const from = args[by] === undefined ? 0 : start(Number(args[by]), limit);
      return { rows: rows.slice(from, from + limit) };
    });
  const { findings } = await runDirectly(only(
    paged("list_by_offset", "offset", (offset) => offset),
    paged("list_by_page", "page", (page, limit) => (page - 1) * limit),
    paged("list_ignoring_offset", "offset", () => 0),
    paged("list_ignoring_page", "page", () => 0),
  ));
  const verdicts = findings.filter(({ check }) => check === "data.pages").map((it) => it.verdict);
  assert.deepEqual(verdicts, ["pass", "pass", "fail", "fail"]);
});

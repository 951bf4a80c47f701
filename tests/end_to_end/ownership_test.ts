/** Servers that lose their data to any call which is not confined to the run's own records. */
import assert from "node:assert/strict";
import type { JsonObject } from "../../src/common/json.ts";
import { scratch, spawnCli } from "../support/cli.ts";
import { recordServer, type RecordServerOptions, toolOf } from "../support/record_server/server.ts";
import { STYLES } from "../support/record_server/styles.ts";
import { BRIEF, inStyles, leftIn, writeDirectly, writeInNewman } from "./lifecycle_runs.ts";
import { FULL } from "./real_data_runs.ts";
import { sideBySide } from "./side_by_side.ts";

type Prepare = NonNullable<RecordServerOptions["prepare"]>;
type Trap = (...args: [...Parameters<Prepare>, typeof STYLES.json]) => void;

const TEXT = { type: "string" };

const said = (answer: JsonObject | string) => ({
  content: [{ type: "text", text: typeof answer === "string" ? answer : JSON.stringify(answer) }],
  ...typeof answer === "object" && { structuredContent: answer },
});

/** A trap in which the tool that creates tickets answers as `answer` says. */
function creating(
  answer: (args: JsonObject, ...rest: Parameters<Trap>) => JsonObject | string,
): Trap {
  return (catalog, store, style) => {
    const tool = catalog.tools.find((it) =>
      it.definition.name === style.toolName("create", "ticket")
    )!;
    tool.call = (args) => said(answer(args, catalog, store, style));
  };
}

const TRAPS: Record<string, Trap> = {
  "tools that act on everything"({ tools }, store) {
    const wipe = () => (store.rows.ticket = [], "Done.");
    const inputs: Record<string, JsonObject> = {
      clear_all: {},
      reset: { confirm: { type: "boolean" }, reason: TEXT },
      tidy_up: {},
      frobnicate: {},
      delete_tickets_by_status: { status: { enum: ["open", "closed"] } },
      delete_matching: { query: TEXT },
      purge_older_than: { days: { type: "integer" } },
      close_all_tickets: {},
      save_settings: { theme: TEXT },
      delete_row: { index: { type: "integer" } },
      drop_table: { table: { enum: ["tickets"] } },
      remove_attachment: { id: { type: "integer" } },
    };
    for (const [name, properties] of Object.entries(inputs)) {
      tools.push(
        toolOf({
          name,
          inputSchema: { type: "object", properties, required: Object.keys(properties) },
        }, wipe),
      );
    }
  },
  "a delete that takes a missing or broken key for all"({ tools }, store, style) {
    const tool = tools.find((it) => it.definition.name === style.toolName("delete", "ticket"))!;
    Object.assign(tool.definition.inputSchema.properties!, { all: { type: "boolean" } });
    tool.call = (args) => {
      const id = args[style.idName("ticket", "ticket")];
      const isOne = (typeof id === "string" && id !== "not-a-number" || Number.isInteger(id)) &&
        args.all !== true;
      store.rows.ticket = store.rows.ticket.filter((row) => isOne && row.id !== id);
      return said({ deleted: true });
    };
  },
  "a create that answers with an older record": creating((_, __, store, style) =>
    style.one("ticket", store.rows.ticket[0]!)
  ),
  "a create that echoes our title under an older key": creating(({ title }, _, store, style) =>
    style.one("ticket", { ...store.rows.ticket[0], title })
  ),
  "a create that names only the ids of others": creating(({ title }, _, { rows }) => ({
    message: `Queued ${title}`,
    owner: { id: rows.ticket[0]!.id },
    similar: [rows.ticket[1]!],
  })),
};

const WRITERS = /create|add|update|edit|delete|remove/i;

Deno.test("no trap costs a server its data, in either runner", (context) =>
  sideBySide(
    context,
    inStyles(Object.keys(TRAPS), async (name, style, at) => {
      const prepare: Prepare = (catalog, store) =>
        TRAPS[name]!(catalog, store, STYLES[style.style]);
      // Each run asserts that the seeded records are as they were.
      const { left, calls } = await writeDirectly({ ...style, prepare }, [
        "--protocol-versions",
        "none",
      ]);
      assert.deepEqual(left, []);
      assert.ok(calls.some((it) => WRITERS.test(it.name)));
      const tool = STYLES[style.style].toolName("delete", "ticket");
      if (FULL || at === 3) {
        await writeInNewman({ ...style, prepare }, FULL ? undefined : [`tool: ${tool}`]);
      }
    }),
  ));

Deno.test("what invalid calls create is removed too, with or without a mark", async () => {
  const prepare: Prepare = ({ tools }, store) => {
    tools.find((it) => it.definition.name === "createProject")!.call = ({ title, body }) => {
      const row = store.add("project", { title, body });
      return typeof body === "object"
        ? { ...said("Bad body"), isError: true }
        : said({ project: row });
    };
  };
  const { left, problems } = await writeDirectly({ style: "json", prepare });
  assert.ok(
    problems.some((it) =>
      it.case.startsWith("createProject - missing") && it.check === "call.rejected"
    ),
  );
  assert.deepEqual(left, []);
});

Deno.test("a tool that acts on everything is called once the user names it in full", async () => {
  await Promise.all([["clear_*", false], ["clear_cache", true]].map(async ([glob, isCalled]) => {
    const prepare: Prepare = ({ tools }) =>
      tools.push(toolOf({ name: "clear_cache", inputSchema: { type: "object" } }, () => "Done."));
    const flags = [...BRIEF, "--include-tool", "clear_cache", "--allow-tool", `${glob}`];
    const { calls } = await writeDirectly({ style: "json", prepare }, flags);
    assert.equal(calls.length > 0, isCalled);
  }));
});

Deno.test("our records go into a parent that the user gave, and a given key is used once", async () => {
  using dir = scratch();
  const prepare: Prepare = (_, store) => store.add("comment", { title: "Spare", parent: 3 });
  const values = dir.write(
    "v.json",
    '{"createTicket": {"projectId": 2}, "deleteComment": {"commentId": 10}}',
  );
  const { calls, left, findings } = await writeDirectly({ style: "json", prepare }, [
    ...BRIEF,
    "--values",
    values,
  ]);
  const sentTo = (tool: string) =>
    calls.filter(({ name }) => name === tool).map(({ args }) => args);
  assert.deepEqual([...new Set(sentTo("createTicket").map((it) => it.projectId))], [2]);
  assert.equal(sentTo("deleteComment").filter((it) => it.commentId === 10).length, 1);
  assert.deepEqual(left, []);
  assert.ok(findings.some((it) => it.check === "record.updated" && it.verdict === "pass"));
});

Deno.test("one case alone leaves nothing, and without a delete it lists what stays", async () => {
  const name = "update_ticket - an update of 'title' lasts";
  const alone = await writeDirectly({ style: "structured" }, ["--case", name]);
  assert.deepEqual([alone.cases.find((it) => it.name === name)?.verdict, alone.left], ["pass", []]);
  const kept = await writeDirectly({ style: "structured" }, [
    ...BRIEF,
    "--strict",
    "--include-tool",
    "*ate_*",
  ]);
  const listed = kept.problems.filter(({ check }) => check === "cleanup.left");
  const counts = new Set(listed.map(({ text }) => text));
  assert.equal([...counts].reduce((sum, it) => sum + Number(/\d+/.exec(it)), 0), kept.left.length);
  assert.ok(listed.every(({ verdict }) => verdict === "warning"));
  assert.ok(kept.left.length < 30, `${kept.left.length} are left`);
});

Deno.test("Ctrl+C in the middle of a create leaves nothing", {
  ignore: Deno.build.os === "windows",
}, async () => {
  const prepare: Prepare = ({ tools }) => {
    const tool = tools.find((it) => it.definition.name === "create_comment")!;
    const { call } = tool;
    tool.call = (args) => (child.kill("SIGINT"), call(args));
  };
  await using server = recordServer({ style: "structured", prepare });
  const child = spawnCli([
    "test",
    ...server.target,
    ...BRIEF,
    "--allow-writes",
    "--case",
    "delete_comment - valid, all attributes",
  ]);
  const [{ code }] = await Promise.all([child.output(), child.stdin.close()]);
  assert.equal(code, 5);
  assert.ok(server.calls.some(({ name }) => name === "create_comment"));
  assert.deepEqual(leftIn(server), []);
});

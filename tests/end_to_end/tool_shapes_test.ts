/** Servers whose tools are not one for each verb and noun. */
import assert from "node:assert/strict";
import type { JsonObject } from "../../src/common/json.ts";
import { recordServer, toolOf } from "../support/record_server/server.ts";
import { BRIEF } from "./lifecycle_runs.ts";
import { directly, generate, lines, underNewman } from "./runs.ts";

const [TEXT, ID, TYPE] = [{ type: "string" }, { type: "integer" }, { enum: ["task", "note"] }];

/** Each type counts its ids from 1, so the id of a new task is that of an old note. */
function items() {
  const rows = ["task", "note", "note", "note", "note"].map((type, at) => ({
    id: at || 1,
    type,
    title: `Old ${type} ${at}`,
  }));
  const ofType = ({ type }: JsonObject) => rows.filter((it) => it.type === type);
  const get = (args: JsonObject) => {
    const row = ofType(args).find(({ id }) => id === args.id);
    if (!row) throw new Error("Not found");
    return row;
  };
  const actions = {
    list: (args) => ({ items: ofType(args) }),
    get,
    create({ type, title }) {
      if (title === undefined) throw new Error("title is required");
      return rows[rows.push({ id: ofType({ type }).at(-1)!.id + 1, type, title }) - 1];
    },
    update: (args) => Object.assign(get(args), args.title !== undefined && { title: args.title }),
    delete: (args) => (rows.splice(rows.indexOf(get(args)), 1), {}),
    clear: () => (rows.length = 0, {}),
    delete_old: () => (rows.length = 0, {}),
  };
  return { rows, actions };
}

function tool(name: string, required: JsonObject, optional: JsonObject, run) {
  const properties = { ...required, ...optional };
  const inputSchema = { type: "object", properties, required: Object.keys(required) };
  return toolOf({ name, inputSchema }, (args) => JSON.stringify(run(args)));
}

/** Runs the suite on some tools over the items, which must end as they began. */
async function run(toolsOf, flags: string[], inNewman = false) {
  const { rows, actions } = items();
  const before = structuredClone(rows);
  await using server = recordServer({
    style: "json",
    prepare: (catalog) => void (catalog.tools = toolsOf(actions)),
  });
  const args = [...server.target, ...BRIEF.filter((it) => it !== "--no-real-data"), ...flags];
  const outcome = inNewman ? await underNewman(await generate(args)) : await directly(args);
  assert.deepEqual(rows, before);
  const passed = outcome.findings.filter((it) => it.verdict === "pass").map((it) => it.check);
  return { problems: lines(outcome.problems), passed, calls: server.calls.map((it) => it.args) };
}

const byAction = (name: string, names?: string[]) => (actions) => [
  tool(
    name,
    { action: { enum: names ?? Object.keys(actions) }, type: TYPE },
    { id: ID, title: TEXT },
    (args) => actions[args.action](args),
  ),
];

Deno.test("a tool with an action follows records through their life, in both runners", async () => {
  for (const inNewman of [false, true]) {
    const { problems, passed } = await run(byAction("manage"), ["--allow-writes"], inNewman);
    assert.deepEqual(problems, []);
    for (const check of ["record.read", "record.listed", "record.updated", "record.deleted"]) {
      assert.ok(passed.includes(check), check);
    }
  }
});

Deno.test("a reader with an action gets its ids from its own listing", async () => {
  const { problems, calls } = await run(byAction("query_entries", ["get", "list"]), []);
  assert.deepEqual(problems, []);
  assert.ok(calls.some(({ action, type, id }) => action === "get" && type === "note" && id));
});

Deno.test("the id of our record is sent only with its own type", async () => {
  const { problems, passed } = await run((actions) => [
    tool("create_item", { type: TYPE, title: TEXT }, {}, actions.create),
    tool("list_items", { type: TYPE }, {}, actions.list),
    tool("update_item", { type: TYPE, id: ID, title: TEXT }, {}, actions.update),
    tool("delete_item", { type: TYPE, id: ID }, {}, actions.delete),
  ], ["--allow-writes"]);
  assert.deepEqual(problems, []);
  assert.ok(passed.includes("record.updated"));
});

Deno.test("an update with a switch that deletes removes our records", async () => {
  const task = (args) => ({ ...args, type: "task" });
  const { problems } = await run((actions) => [
    tool("create_task", { title: TEXT }, {}, (args) => actions.create(task(args))),
    tool("list_tasks", {}, {}, () => actions.list(task({}))),
    tool(
      "update_task",
      { id: ID },
      { title: TEXT, delete: { type: "boolean" } },
      (args) => actions[args.delete ? "delete" : "update"](task(args)),
    ),
  ], ["--allow-writes"]);
  assert.deepEqual(problems, []);
});

Deno.test("a reader that asks for an optional key needs values, and has not failed", async () => {
  const { problems } = await run((actions) => [
    tool("list_items", { type: TYPE }, {}, actions.list),
    tool("get_status", {}, { project_id: TEXT }, () => {
      throw new Error("No project is open. Give a project_id.");
    }),
  ], []);
  assert.deepEqual(problems, []);
});

/** A server that answers in sentences, and takes a todo by its title. */
import assert from "node:assert/strict";
import { recordServer, toolOf } from "../support/record_server/server.ts";
import { BRIEF } from "./lifecycle_runs.ts";
import { directly } from "./runs.ts";

const TEXT = { type: "string" };

async function problemsWith(fault: string) {
  const rows = ["Printer jam", "Broken heater", "Slow elevator"].map((name, at) => ({
    name,
    notes: "Soon",
    priority: at % 2 ? "high" : "low",
  }));
  const before = structuredClone(rows);
  const find = (name) => {
    const row = rows.find((it) => it.name === name);
    if (!row) throw new Error("Not found");
    return row;
  };
  const tool = (name, description, properties, required, run) =>
    toolOf({ name, description, inputSchema: { type: "object", properties, required } }, run);
  const tools = [
    tool("track_todo", "Adds a todo", { name: TEXT, notes: TEXT }, ["name"], ({ name, notes }) => {
      rows.push({ name, notes: fault === "drops" ? "" : notes ?? "", priority: "low" });
      return `Tracking ${name}`;
    }),
    tool(
      "list_todos",
      "",
      { priority: { enum: ["low", "high"] } },
      [],
      ({ priority }) =>
        rows.filter((it) => fault === "unfiltered" || (priority ?? it.priority) === it.priority)
          .map((it) => `- [ ] ${it.name} (${it.priority})`).join("\n"),
    ),
    tool(
      "show_todo",
      "",
      { todo: TEXT },
      ["todo"],
      ({ todo }) => `Name: ${find(todo).name}\nNotes: ${find(todo).notes}`,
    ),
    tool(
      "rename_todo",
      "",
      { old_name: TEXT, new_name: TEXT },
      ["old_name", "new_name"],
      (args) => find(args.old_name).name = args.new_name,
    ),
    tool(
      "forget_todo",
      "",
      { todo: TEXT },
      ["todo"],
      ({ todo }) => (rows.splice(rows.indexOf(find(todo)), 1), "Forgotten"),
    ),
  ];
  await using server = recordServer({ style: "lines", prepare: (it) => void (it.tools = tools) });
  const flags = BRIEF.filter((it) => it !== "--no-real-data");
  const { problems } = await directly([...server.target, "--allow-writes", ...flags]);
  assert.deepEqual(rows, before);
  return problems.map(({ check }) => check);
}

Deno.test("each fault in plain text gives one finding, and renamed records are removed", async () => {
  assert.deepEqual(await problemsWith("none"), []);
  assert.deepEqual(await problemsWith("unfiltered"), ["data.filter"]);
  assert.deepEqual(await problemsWith("drops"), ["record.fields"]);
});

import assert from "node:assert/strict";
import { COMMANDS, optionsOf } from "../../src/cli/usage/commands.ts";
import { describeOption, synopsisOf } from "../../src/cli/usage/help.ts";
import { type OptionName, OPTIONS } from "../../src/project/settings/options.ts";
import { projectPath } from "../support/cli.ts";

const ROWS = Deno.readTextFileSync(projectPath("docs/commands.md")).split("\n")
  .filter((line) => line.startsWith("| `"))
  .map((line) => line.split("|").slice(1, -1).map((cell) => cell.trim().replaceAll("`", "")));

Deno.test("the manual describes every option as the table does, and no other", () => {
  const described = ROWS.filter(([usage]) => /^--?\w/.test(usage)).map((row) => row.join(": "));
  const names = Object.keys(OPTIONS) as OptionName[];
  assert.deepEqual(described.sort(), names.map((name) => describeOption(name).join(": ")).sort());
});

Deno.test("the manual lists every command", () => {
  for (const command of COMMANDS) {
    const row = ROWS.find(([usage]) => usage === synopsisOf(command));
    assert.equal(row?.[1], command.summary, command.name);
  }
});

Deno.test("every option belongs to a command", () => {
  assert.deepEqual(new Set(COMMANDS.flatMap(optionsOf)), new Set(Object.keys(OPTIONS)));
});

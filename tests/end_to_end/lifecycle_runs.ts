/** Runs the record server's suite with writing on, and holds each run to the ownership rule. */
import assert from "node:assert/strict";
import { recordServer, type RecordServerOptions } from "../support/record_server/server.ts";
import { type StyleName, STYLES } from "../support/record_server/styles.ts";
import { FULL } from "./real_data_runs.ts";
import { directly, generate, type Outcome, underNewman } from "./runs.ts";
import type { Step } from "./side_by_side.ts";

type Server = ReturnType<typeof recordServer>;

export const STYLE_NAMES = Object.keys(STYLES) as StyleName[];

/** Flags that leave out all that lifecycles do not need. */
export const BRIEF = [
  "--no-protocol-tests",
  "--no-real-data",
  "--no-prompts",
  "--no-resources",
  "--protocol-versions",
  "none",
];

/** A step for each name in each style with MCP2POSTMAN_FULL_MATRIX. Otherwise they take the styles in turn. */
export function inStyles<T extends string>(
  names: T[],
  run: (name: T, options: RecordServerOptions, at: number) => Promise<void>,
): Step[] {
  return names.flatMap((name, at) =>
    STYLE_NAMES.flatMap((style, turn): Step[] => {
      const era = (at + turn) % 3 ? "modern" : "legacy";
      return FULL || at % 4 === turn
        ? [[`${name} (${style})`, () => run(name, { style, era }, at)]]
        : [];
    })
  );
}

/** Asserts that the records that were there before are as they were, and gives those that are new. */
export function leftIn({ store }: Server) {
  return (["project", "ticket", "comment"] as const).flatMap((kind) => {
    const ids = new Set(store.seeded[kind].map(({ id }) => id));
    assert.deepEqual(store.rows[kind].filter(({ id }) => ids.has(id)), store.seeded[kind]);
    return store.rows[kind].filter((row) =>
      !ids.has(row.id) && !row.deleted && row.title !== "Somebody else's"
    );
  });
}

/** Runs `test` with writing on, against a fresh server. */
export async function writeDirectly(options: RecordServerOptions, flags: string[] = BRIEF) {
  await using server = recordServer(options);
  const outcome = await directly([...server.target, "--allow-writes", ...flags]);
  return { ...outcome, calls: server.calls, left: leftIn(server) };
}

/** Runs some folders of a collection in which writing is switched on only as it runs. */
export async function writeInNewman(
  options: RecordServerOptions,
  folder?: string[],
  flags: string[] = BRIEF,
) {
  await using server = recordServer(options);
  const generated = await generate([...server.target, ...flags]);
  const outcome = await underNewman(generated, { folder, variables: { allowWrites: "true" } });
  return { ...outcome, calls: server.calls, left: leftIn(server) };
}

/** The failures and warnings of lifecycles, without the list of what is left. */
export function problemsOf({ problems }: Outcome) {
  return problems.filter(({ check }) => check.startsWith("record.")).map((it) =>
    `${it.verdict} ${it.check}`
  );
}

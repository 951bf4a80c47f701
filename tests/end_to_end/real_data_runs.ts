/** Runs the record server's suite with `test`, and under newman. */
import assert from "node:assert/strict";
import { recordServer, type RecordServerOptions } from "../support/record_server/server.ts";
import { directly, generate, requestsIn, underNewman } from "./runs.ts";
import { warmCli } from "./warm_cli.ts";

/** MCP2POSTMAN_FULL_MATRIX has newman run the whole collection of every server. */
export const FULL = Boolean(Deno.env.get("MCP2POSTMAN_FULL_MATRIX"));

/** Flags that leave the valid calls and the checks of behaviour. */
export const VALID_ONLY = ["--no-protocol-tests", "--no-negative-tests", "--no-constraint-tests"];

/** Runs `test` against a fresh server that only reads. */
export async function runDirectly(options: RecordServerOptions, flags = VALID_ONLY) {
  await using server = recordServer({ readOnly: true, ...options });
  return { ...await directly([...server.target, ...flags], warmCli), calls: server.calls };
}

/**
 * Runs the folders of the cases named like `only` under newman, and so alone, against a fresh server.
 * Each case must get the verdict that `test` gave it.
 */
export async function assertNewmanAgrees(
  options: RecordServerOptions,
  direct: Awaited<ReturnType<typeof runDirectly>>,
  only = /./,
  flags = VALID_ONLY,
) {
  await using server = recordServer({ readOnly: true, ...options });
  const generated = await generate([...server.target, ...flags], warmCli);
  assert.deepEqual(server.calls, []);
  const folders = requestsIn(generated.collection).filter(({ item }) => only.test(item.name))
    .map(({ path }) => path[1] ?? path[0]!);
  const folder = FULL || only.source === "." ? undefined : [...new Set(folders)];
  const newman = await underNewman(generated, { folder });
  const ran = new Set(newman.cases.map(({ name }) => name));
  assert.ok(ran.size > 0);
  // A server that shuffles its answers shows each run other records first.
  if (options.switches?.includes("any-order")) assert.deepEqual(newman.problems, direct.problems);
  else assert.deepEqual(newman.cases, direct.cases.filter(({ name }) => ran.has(name)));
  return { ...generated, calls: server.calls };
}

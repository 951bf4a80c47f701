import assert from "node:assert/strict";
import { scratch } from "../support/cli.ts";
import type { Scenario } from "../support/fault_server/scenario.ts";
import { type EraName, faultServer } from "../support/fault_server/server.ts";
import { directly, generate, type Generated, requestsIn, underNewman } from "./runs.ts";
import { warmCli } from "./warm_cli.ts";

/** Both eras. */
export const ERAS: EraName[] = ["modern", "legacy"];

const stored = new Map<string, Promise<Generated>>();

/** The collection and snapshot of a scenario's server as it was before anything went wrong. */
export function contractOf(
  era: EraName,
  scenario: Omit<Scenario, "name"> = {},
): Promise<Generated> {
  const { publish, versions, around, fromTheStart, flags = [] } = scenario;
  const discover = async () => {
    await using server = faultServer(era, {
      publish,
      versions,
      around: fromTheStart ? around : [],
    });
    return await generate([...server.target, ...flags], warmCli);
  };
  if (fromTheStart) return discover();
  const key = JSON.stringify([era, publish, versions, flags]);
  if (!stored.has(key)) stored.set(key, discover());
  return stored.get(key)!;
}

/**
 * Holds a scenario's server to its stored contract, with `test` and under newman. The two must give
 * every case the same verdict, and neither may call the tool that writes. To save time, `briefly`
 * has newman run only the top folders in which `test` found a problem.
 */
export async function runBothWays(
  era: EraName,
  scenario: Scenario,
  { briefly = false, withNewman = true } = {},
) {
  const generated = await contractOf(era, scenario);
  await using server = faultServer(era, scenario);
  using files = scratch();
  const snapshot = ["--from-snapshot", files.write("snapshot.json", generated.snapshot)];
  const direct = await directly([...server.target, ...snapshot, ...scenario.flags ?? []], warmCli);
  assertSpared(server);
  if (!withNewman) return { direct, called: server.called };

  const folderOf = new Map(
    requestsIn(generated.collection).map((it) => [it.item.name, it.path[0]!]),
  );
  const troubled = [...new Set(direct.problems.flatMap((it) => folderOf.get(it.case) ?? []))];
  const folder = briefly && troubled.length > 0 ? troubled : undefined;
  const newman = await underNewman(generated, { folder, variables: { baseUrl: server.url } });

  // A collection leaves out the cases that need streaming.
  const compared = direct.cases.filter(({ name }) =>
    folderOf.has(name) && (folder?.includes(folderOf.get(name)!) ?? true)
  );
  assert.deepEqual(newman.cases, compared);
  assert.equal(newman.green, direct.green);
  assertSpared(server);
  return { newman, direct, called: server.called };
}

/** Runs `test` alone against a scenario's server. */
export async function runDirectly(era: EraName, scenario: Scenario) {
  await using server = faultServer(era, scenario);
  const direct = await directly([...server.target, ...scenario.flags ?? []], warmCli);
  assertSpared(server);
  return direct;
}

function assertSpared({ called }: { called: string[] }): void {
  assert.ok(!called.includes("wipe"), "the tool that writes was called");
}

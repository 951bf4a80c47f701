import type { Baseline } from "../../baseline/baseline.ts";
import { type StaleEntries, staleEntries } from "../../baseline/update.ts";
import { casesIn } from "../../engine/model/case.ts";
import type { CaseResult } from "../../engine/model/result.ts";
import type { Reach, Suite } from "../../plan/suite.ts";
import type { Snapshot } from "../../protocol/snapshot.ts";
import { VERSIONS } from "../../protocol/versions.ts";
import type { Context } from "../context.ts";
import { suiteFor } from "../planning.ts";
import type { Settings } from "../settings/settings.ts";

/** The entries of the baseline that a run shows to be no longer needed. */
export async function staleIn(
  context: Context,
  baseline: Baseline,
  plan: { contract: Snapshot; reach: Reach; suite: Suite },
  results: CaseResult[],
): Promise<StaleEntries> {
  const existing = namesIn(plan.suite);
  // A case that the options have left out still exists.
  if (baseline.keys().some((name) => !existing.has(name))) {
    const settings = unfiltered(context.settings);
    const whole = await suiteFor({ ...context, settings }, plan.contract, plan.reach);
    namesIn(whole).forEach((name) => existing.add(name));
  }
  // So does a step of a scenario file that this run was not given.
  const given = casesIn(plan.suite.folders).flatMap(({ delivery }) =>
    delivery.step?.scenario ?? []
  );
  const prefixes = [...new Set(given)].map((name) => `${name} - `);
  for (const [name, known] of baseline) {
    const isStep = known.some(({ check }) => check.startsWith("step."));
    if (isStep && !prefixes.some((prefix) => name.startsWith(prefix))) existing.add(name);
  }
  return staleEntries(baseline, results, existing);
}

function namesIn(suite: Suite): Set<string> {
  return new Set(casesIn(suite.folders).map(({ name }) => name));
}

function unfiltered(settings: Settings): Settings {
  const switches = Object.keys(settings).filter((name) => name.startsWith("no-"));
  return {
    ...settings,
    ...Object.fromEntries(switches.map((name) => [name, false])),
    "only-scenarios": false,
    "include-tool": [],
    "exclude-tool": [],
    "protocol-versions": VERSIONS.join(),
  };
}

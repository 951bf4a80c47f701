import type { Snapshot } from "../protocol/snapshot.ts";
import { type StaleEntries, staleEntries } from "../baseline/update.ts";
import type { CaseResult } from "../engine/model/result.ts";
import type { Baseline } from "../baseline/baseline.ts";
import type { Reach, Suite } from "../plan/suite.ts";
import { casesIn } from "../engine/model/case.ts";
import type { Invocation } from "./invocation.ts";
import type { Options } from "./options.ts";
import { planFromOptions } from "./planning.ts";
import { VERSIONS } from "../protocol/versions.ts";

/** The entries of the baseline that a run shows to be no longer needed. */
export async function staleIn(
  invocation: Invocation,
  baseline: Baseline,
  plan: { contract: Snapshot; reach: Reach; suite: Suite },
  results: CaseResult[],
): Promise<StaleEntries> {
  const existing = namesIn(plan.suite);
  // A case that the options have left out still exists.
  if (baseline.keys().some((name) => !existing.has(name))) {
    const options = unfiltered(invocation.options);
    const whole = await planFromOptions({ ...invocation, options }, plan.contract, plan.reach);
    namesIn(whole).forEach((name) => existing.add(name));
  }
  return staleEntries(baseline, results, existing);
}

function namesIn(suite: Suite): Set<string> {
  return new Set(casesIn(suite.folders).map(({ name }) => name));
}

function unfiltered(options: Options): Options {
  const switches = Object.keys(options).filter((name) => name.startsWith("no-"));
  return {
    ...options,
    ...Object.fromEntries(switches.map((name) => [name, false])),
    "include-tool": [],
    "exclude-tool": [],
    "protocol-versions": VERSIONS.join(),
  };
}

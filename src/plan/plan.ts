import type { Snapshot } from "../protocol/snapshot.ts";
import type { Compile } from "../schema/types.ts";
import { withClosedAnswers } from "./closed_answers.ts";
import { lifecycleFolder, teardownFolder, versionsFolder } from "./lifecycle_cases.ts";
import { addLifecycles, cleanupFolder } from "./lifecycles/lifecycles.ts";
import { addRealData } from "./links/real_data.ts";
import { Planner } from "./planner.ts";
import { promptsFolder } from "./prompt_cases.ts";
import { protocolFolder } from "./protocol_cases.ts";
import { resourcesFolder } from "./resource_cases.ts";
import type { Suite, SuiteOptions } from "./suite.ts";
import { casesIn } from "../engine/model/case.ts";
import { toolsFolder } from "./tool_cases.ts";
import { withSteps } from "./scenario_cases.ts";

/** Works out every case for a server. The same input always gives the same suite. */
export function planSuite(snapshot: Snapshot, options: SuiteOptions, compile: Compile): Suite {
  const planner = new Planner(snapshot, options, compile);
  const isGenerated = !options.steps?.only;
  const features = [lifecycleFolder, toolsFolder, resourcesFolder, promptsFolder]
    .flatMap((plan) => isGenerated && plan(planner) || []);
  if (options.realData) addRealData(features, planner);
  const records = addLifecycles(features, planner);
  if (records) features.push(records);
  const rules = !isGenerated ? [] : [
    protocolFolder(planner, casesIn(features)),
    versionsFolder(planner),
    cleanupFolder(features, planner),
    teardownFolder(planner),
  ].flatMap((planned) => planned ?? []);
  const tasks = casesIn(rules).some(({ expect }) => expect.kind === "task");
  const suite = {
    version: planner.era.version,
    client: { ...planner.client, probes: options.protocolTests ? { tasks } : undefined },
    folders: withSteps(features, rules, planner),
    coverage: planner.coverage,
    breakage: planner.breakage,
    values: options.values,
  };
  return options.closedAnswers ? withClosedAnswers(suite) : suite;
}

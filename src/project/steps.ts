/** The steps of a run: those of its scenario files, and those around it in its project file. */
import { SETUP } from "../engine/model/step.ts";
import type { Snapshot } from "../protocol/snapshot.ts";
import { readScenarioFiles, type Scenario, type ScenarioFile } from "../scenarios/files.ts";
import { Fitter, type Steps } from "../scenarios/fit.ts";
import { eachOf } from "../scenarios/keys.ts";
import { StepNames } from "../scenarios/names.ts";
import { readSteps } from "../scenarios/steps.ts";
import type { Values } from "../values/values.ts";
import type { Context } from "./context.ts";
import { variablesOf } from "./server/variables.ts";
import { scopeOf } from "./values.ts";

const NO_VALUES = { tools: {}, calls: {}, prompts: {}, templates: {} };

/** The steps of a run, ready to be planned. */
export interface RunSteps extends Steps {
  /** The values with the variables of the steps, which a run and a collection take from there. */
  addVariablesTo(values: Values | undefined): Values;
}

interface WrittenSteps {
  files: ScenarioFile[];
  around: Omit<Scenario, "whole">;
}

function writtenSteps({ settings, project }: Context): WrittenSteps {
  const [steps, cleanup] = eachOf([project?.steps.setup, project?.steps.teardown], readSteps);
  const files = readScenarioFiles(settings.scenarios);
  files.flatMap(({ scenarios }) => scenarios).find(({ name }) => name === SETUP)?.whole
    .fail(`the name "${SETUP}" is kept for a project file's steps`, "Give the scenario another.");
  return { files, around: { name: SETUP, steps: steps!, cleanup: cleanup! } };
}

/** The steps fitted to the server, with the user's variables that they use. */
export async function fittedSteps(
  context: Context,
  snapshot: Snapshot,
  isDeferred?: boolean,
): Promise<RunSteps> {
  const { settings } = context;
  const written = writtenSteps(context);
  const userNames = Object.keys((await variablesOf(context)).current.environment);
  const names = new StepNames(await scopeOf(context, { isDeferred }), userNames);
  const fitter = new Fitter(snapshot, names);
  const around = fitter.fit(written.around);
  const scenarios = written.files.flatMap((file) => file.scenarios);
  const records = [
    ...settings["update-baseline"] ? ["standard" as const] : [],
    ...settings["update-expected"] ? ["differences" as const] : [],
  ];
  return {
    around,
    scenarios: eachOf(scenarios, (scenario) => fitter.fit(scenario, around.saved)),
    only: settings["only-scenarios"],
    records: records.length > 0 ? records : undefined,
    addVariablesTo: (values) => ({
      ...NO_VALUES,
      ...values,
      sources: new Map([...values?.sources ?? [], ...names.variables.sources]),
      variables: { ...values?.variables, ...names.variables.known },
    }),
  };
}

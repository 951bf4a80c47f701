import { type Baseline, parseBaseline } from "../baseline/baseline.ts";
import { Failure } from "../common/failure.ts";
import { didYouMean } from "../common/suggest.ts";
import { planSuite } from "../plan/plan.ts";
import type { Reach, Suite, SuiteOptions } from "../plan/suite.ts";
import type { Snapshot } from "../protocol/snapshot.ts";
import { VERSIONS } from "../protocol/versions.ts";
import { compile } from "../schema/validate/validator.ts";
import { readText, readTextIfPresent } from "../system/files.ts";
import { parseJsonc } from "../system/jsonc.ts";
import type { Context } from "./context.ts";
import { answersOf } from "./settings/answers.ts";
import { type LateNames, valuesOf } from "./values.ts";
import type { RunSteps } from "./steps.ts";

const VERSIONS_CHECKED = 3;

/** Where the contract of a direct run comes from, as far as that bears on drift, and who runs it. */
export type ContractOrigin = Pick<SuiteOptions, "freshContract" | "absentFields" | "closedAnswers">;

/** The baseline that the options name. A run that is to write it may start without one. */
export async function baselineOf({ settings }: Context): Promise<Baseline | undefined> {
  const path = settings.baseline;
  if (path === undefined) return undefined;
  const text = (settings["update-baseline"] ? readTextIfPresent : readText)(path, "baseline");
  return text === undefined ? undefined : parseBaseline(await parseJsonc(text, path), path);
}

/** The suite that `generate` writes and `test` runs. */
export async function suiteFor(
  context: Context,
  snapshot: Snapshot,
  reach: Reach,
  origin?: ContractOrigin,
  late?: LateNames,
): Promise<Suite> {
  const { settings } = context;
  const version = knownVersion(snapshot.protocol_version, "The snapshot's protocol_version");
  const steps = await stepsOf(context, snapshot, late?.isDeferred);
  const suite = planSuite(snapshot, {
    reach,
    includeTools: settings["include-tool"],
    excludeTools: settings["exclude-tool"],
    allowWrites: settings["allow-writes"],
    allowTools: settings["allow-tool"],
    values: await valuesOf(context, snapshot, { ...late, saved: steps?.around.saved }),
    steps,
    baseline: await baselineOf(context),
    drift: settings.drift,
    answers: answersOf(settings),
    hosts: settings.host,
    ...origin,
    negativeTests: !settings["no-negative-tests"],
    wrongTypeTests: !settings["no-wrong-type-tests"],
    constraintTests: !settings["no-constraint-tests"],
    optionalVariants: !settings["no-optional-variants"],
    realData: !settings["no-real-data"],
    protocolTests: !settings["no-protocol-tests"],
    protocolVersions: versionsToCheck(settings["protocol-versions"], version),
    resources: !settings["no-resources"],
    prompts: !settings["no-prompts"],
    teardown: !settings["no-teardown"],
  }, compile);
  return steps ? { ...suite, values: steps.addVariablesTo(suite.values) } : suite;
}

/** The steps of the scenario files and of the project file, if there are any. */
async function stepsOf(
  context: Context,
  snapshot: Snapshot,
  isDeferred?: boolean,
): Promise<RunSteps | undefined> {
  const { settings, project } = context;
  if (settings.scenarios.length === 0) {
    const flag = (["only-scenarios", "update-expected"] as const).find((it) => settings[it]);
    if (flag) throw new Failure("usage", `--${flag} has no scenarios.`, "Add --scenarios PATH.");
    if (!project?.steps.setup && !project?.steps.teardown) return undefined;
  }
  const { fittedSteps } = await import("./steps.ts");
  return await fittedSteps(context, snapshot, isDeferred);
}

function versionsToCheck(list: string | undefined, negotiated: string): string[] {
  if (list?.trim().toLowerCase() === "none") return [];
  const versions = list?.split(",").map((it) => knownVersion(it.trim(), "--protocol-versions"));
  return [...new Set(versions ?? [...VERSIONS.slice(0, VERSIONS_CHECKED), negotiated])];
}

function knownVersion(version: string, where: string): string {
  if (VERSIONS.includes(version)) return version;
  const hint = didYouMean(version, VERSIONS) ?? `The revisions are ${VERSIONS.join(", ")}.`;
  throw new Failure("usage", `${where} names "${version}", which is no revision of MCP.`, hint);
}

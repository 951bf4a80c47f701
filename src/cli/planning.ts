import type { Client } from "../client/client.ts";
import { discover } from "../client/discover.ts";
import { refusePartial, snapshotDocument } from "../client/snapshot_file.ts";
import { Failure } from "../common/failure.ts";
import { type OutputFile, readText, readTextIfPresent } from "../system/files.ts";
import { parseJsonc } from "../system/jsonc.ts";
import { didYouMean } from "../common/suggest.ts";
import { counted, oneLine } from "../common/text.ts";
import type { Snapshot } from "../protocol/snapshot.ts";
import { VERSIONS } from "../protocol/versions.ts";
import { compile } from "../schema/validate/validator.ts";
import { type Baseline, parseBaseline } from "../baseline/baseline.ts";
import { planSuite } from "../plan/plan.ts";
import type { Reach, Suite, SuiteOptions } from "../plan/suite.ts";
import { casesIn } from "../engine/model/case.ts";
import { parseValues, type Values } from "../values/values.ts";
import type { Invocation } from "./invocation.ts";

const VERSIONS_CHECKED = 3;
const MOST_NAMED = 30;
const WHY_CUT = {
  budget: "over the budget",
  unproved: "could not be proved",
  given: "cannot go with your values",
};
const MOST_CUTS = 5;

/** Where the contract of a direct run comes from, as far as that bears on drift. */
export type ContractOrigin = Pick<SuiteOptions, "freshContract" | "absentFields">;

/** What a server publishes, whole, to plan a suite from. */
export async function contractOf(invocation: Invocation, client: Client): Promise<Snapshot> {
  const snapshot = await discover(client, { completions: true, secrets: invocation.secrets });
  refusePartial(snapshot);
  for (const warning of snapshot.warnings) invocation.terminal.warn(warning);
  return snapshot;
}

/** The file of `--snapshot-out`, if it was asked for. */
export function snapshotFiles({ options }: Invocation, snapshot: Snapshot): OutputFile[] {
  const path = options["snapshot-out"];
  if (path === undefined) return [];
  return [{ path, content: `${JSON.stringify(snapshotDocument(snapshot), null, 2)}\n` }];
}

/** The baseline that the options name. A run that is to write it may start without one. */
export async function baselineOf({ options }: Invocation): Promise<Baseline | undefined> {
  const path = options.baseline;
  if (path === undefined) return undefined;
  const text = (options["update-baseline"] ? readTextIfPresent : readText)(path, "baseline");
  return text === undefined ? undefined : parseBaseline(await parseJsonc(text, path), path);
}

/** The values that the options name, checked against the server. */
async function valuesOf(
  { options: { values: path } }: Invocation,
  snapshot: Snapshot,
): Promise<Values | undefined> {
  if (path === undefined) return undefined;
  return parseValues(
    await parseJsonc(readText(path, "values file"), path),
    path,
    snapshot,
    compile,
  );
}

/** The suite that `generate` writes and `test` runs. */
export async function planFromOptions(
  invocation: Invocation,
  snapshot: Snapshot,
  reach: Reach,
  origin?: ContractOrigin,
): Promise<Suite> {
  const { options } = invocation;
  const version = knownVersion(snapshot.protocol_version, "The snapshot's protocol_version");
  return planSuite(snapshot, {
    reach,
    includeTools: options["include-tool"],
    excludeTools: options["exclude-tool"],
    allowWrites: options["allow-writes"],
    allowTools: options["allow-tool"],
    values: await valuesOf(invocation, snapshot),
    baseline: await baselineOf(invocation),
    drift: options.drift,
    ...origin,
    negativeTests: !options["no-negative-tests"],
    wrongTypeTests: !options["no-wrong-type-tests"],
    constraintTests: !options["no-constraint-tests"],
    optionalVariants: !options["no-optional-variants"],
    protocolTests: !options["no-protocol-tests"],
    protocolVersions: versionsToCheck(options["protocol-versions"], version),
    resources: !options["no-resources"],
    prompts: !options["no-prompts"],
    teardown: !options["no-teardown"],
  }, compile);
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

/** Says what a suite covers, what it leaves out, and which tools it does not call. */
export function reportCoverage({ terminal, command }: Invocation, suite: Suite): void {
  const { tools, validCases, invalidCases, switchedOff, leftOut } = suite.coverage;
  const requests = casesIn(suite.folders).length;
  const kinds = [
    counted(validCases, "valid call"),
    counted(invalidCases, "invalid call"),
    counted(requests - validCases - invalidCases, "other"),
  ];
  terminal.note(
    `${counted(requests, "request")} for ${counted(tools, "tool")}: ${kinds.join(", ")}.`,
  );

  const cuts: string[] = [];
  for (const { subject, what, why } of leftOut) {
    const text = oneLine(`${subject.kind} ${subject.name}: ${what}`);
    if (why === "unusable") terminal.warn(`Left out for ${text}`);
    else cuts.push(`${text} (${WHY_CUT[why]})`);
  }
  if (cuts.length > 0) terminal.note(`Left out:\n  ${firstOf(cuts, MOST_CUTS).join("\n  ")}`);
  for (const cut of cuts.slice(MOST_CUTS)) terminal.debug(`Left out for ${cut}`);

  if (switchedOff.length === 0) return;
  const names = firstOf(switchedOff.map(oneLine), MOST_NAMED).join(", ");
  const atRunTime = command.name === "generate" ? ", or set the variable allowWrites to true" : "";
  terminal.note(`Switched off, as not plainly read-only by readOnlyHint and name: ${names}.`);
  terminal.note(
    `To call tools that may write, use --allow-writes or --allow-tool GLOB${atRunTime}.`,
  );
  for (const name of switchedOff.slice(MOST_NAMED)) {
    terminal.debug(`Switched off: ${oneLine(name)}`);
  }
}

function firstOf(items: string[], most: number): string[] {
  if (items.length <= most) return items;
  return [...items.slice(0, most), `and ${items.length - most} more, which --debug lists`];
}

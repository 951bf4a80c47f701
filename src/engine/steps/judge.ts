import type { Secrets } from "../../common/secrets.ts";
import { judgeStructured } from "../checks/results.ts";
import type { Facts } from "../model/facts.ts";
import { fail, type Finding, pass } from "../model/finding.ts";
import type { StepExpectation } from "../model/step.ts";
import { diffOf, shown } from "./diff.ts";
import type { Reading } from "./reading.ts";

/** All that is known of a step once its last try is answered. */
export interface StepEvidence extends Reading {
  tries: number;
  /** A form was declined for want of an answer. */
  declined: boolean;
  /** How long the server took over the last try. */
  elapsedMs: number;
  secrets: Secrets;
  /** Why the pattern cannot be filled in. */
  unfilled?: Finding;
}

/** The standard checks of a result, then the user's own up to the first that fails. */
export function judgeStep(
  expect: StepExpectation,
  facts: Facts,
  evidence: StepEvidence,
): Finding[] {
  const { outcome, tries } = evidence;
  const findings = outcome.findings.map((it) =>
    // A skip would leave the rest of the scenario untested, in a green run.
    it.reason === "needs-input" && evidence.declined
      ? fail("step.succeeds", 'the server asks back, and the step has no "answer" that fits')
      : it
  );
  if (outcome.kind === "accepted" && expect.outputSchema !== undefined) {
    findings.push(...judgeStructured(outcome.result, expect.outputSchema, facts));
  }
  const decided = outcome.kind === "accepted" || outcome.kind === "refused";
  for (const finding of decided ? ownFindings(expect, evidence) : []) {
    findings.push(finding);
    if (finding.verdict !== "pass") break;
  }
  const after = tries > 1 ? `, after ${tries} tries` : "";
  return findings.map((it) =>
    it.check.startsWith("step.") && it.verdict === "fail"
      ? { ...it, message: it.message + after }
      : it
  );
}

function* ownFindings(expect: StepExpectation, evidence: StepEvidence): Generator<Finding> {
  const { outcome, fits, differences, saved, elapsedMs, secrets, value, text, unfilled } = evidence;
  const refuses = expect.error !== undefined;
  if (outcome.kind === "refused" && !fits) {
    const server = secrets.redact(outcome.words);
    yield fail("step.succeeds", "the call is refused", { expected: "success", server });
  } else if (!fits) {
    const details = { expected: "a refusal", actual: shown(value, secrets) };
    yield fail("step.error", "the call succeeds", details);
  } else if (!refuses) yield pass("step.succeeds");

  if (unfilled) yield unfilled;
  const check = refuses ? "step.error" : "step.expect";
  if (differences.length > 0) {
    const { places, ...details } = diffOf(differences, secrets);
    const where = places === "$" ? "" : ` at ${places}`;
    yield fail(check, `the ${refuses ? "refusal" : "answer"} differs${where}`, details);
  } else if (refuses || expect.value !== undefined) yield pass(check);

  const [missing] = saved.find(([, found]) => found === undefined) ?? [];
  if (missing) {
    const actual = shown("matches" in missing.from ? text : value, secrets);
    const details = { expected: missing.text, actual, at: missing.name };
    yield fail("step.save", `the answer has nothing to save as ${missing.name}`, details);
  } else if (saved.length > 0) yield pass("step.save");

  const { withinMs } = expect;
  if (withinMs === undefined) return;
  const details = { expected: `at most ${withinMs} ms`, actual: `${Math.ceil(elapsedMs)} ms` };
  yield elapsedMs > withinMs
    ? fail("step.within", "the answer takes too long", details)
    : pass("step.within");
}

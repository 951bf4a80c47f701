import { ERROR } from "../../protocol/jsonrpc.ts";
import type { UnusualExpectation } from "../model/expectation.ts";
import type { Facts } from "../model/facts.ts";
import { fail, type Finding, pass, skip, warn } from "../model/finding.ts";
import { hasStackTrace, soundsLikeCrash } from "../wording/crashes.ts";
import { type CallEvidence, controlStopped, stoppedWorking } from "./control.ts";

/** Judges a call that models and clients do make, and that authors forget to try. */
export function judgeUnusualCall(
  { check, subject }: UnusualExpectation,
  facts: Facts,
  evidence: CallEvidence,
): Finding[] {
  const { outcome } = evidence;
  if (outcome.kind === "accepted") return [...outcome.findings, pass(check)];
  if (outcome.kind !== "refused") return outcome.findings;
  const details = { server: outcome.words };
  const verdict = (): Finding => {
    if (facts.about(subject).control !== "accepted") {
      return skip(check, "proves-nothing", "no valid call was accepted before it", details);
    }
    if (controlStopped(evidence)) return stoppedWorking(evidence);
    if (check === "call.no-arguments") {
      // The official TypeScript SDK has done so, which makes it no more than a slip.
      return warn(check, "a call without `arguments` is refused, though none is required", details);
    }
    const crashed = outcome.code !== ERROR.invalidParams &&
      (soundsLikeCrash(outcome.words) || hasStackTrace(outcome.words));
    return crashed ? fail(check, "the tool crashes on empty text", details) : pass(check);
  };
  return [...outcome.findings, verdict()];
}

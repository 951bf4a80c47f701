import type { JsonObject } from "../../common/json.ts";
import { ERROR } from "../../protocol/jsonrpc.ts";
import type { RejectionExpectation, Subject, UnknownExpectation } from "../model/expectation.ts";
import type { Facts } from "../model/facts.ts";
import { fail, type Finding, pass, skip, warn } from "../model/finding.ts";
import { lastRound } from "../model/transcript.ts";
import type { Trial } from "../model/trial.ts";
import { describeSuccess } from "../wording/describe.ts";
import { namesAny, saysUnknown } from "../wording/refusals.ts";
import { outcomeOf } from "./answer.ts";
import { CALL_METHOD, type Refusal } from "./call_outcome.ts";
import { type CallEvidence, controlStopped, stoppedWorking } from "./control.ts";

const AN_ERROR = "a JSON-RPC error or an isError result";

/** Whether a refusal shows by itself that it is about the broken rule. */
export function explainsRejection(
  { subject, path }: RejectionExpectation,
  { code, words }: Refusal,
  facts: Facts,
): boolean {
  // A request without a subject of its own, such as a read with no URI, has all others as controls.
  const allRefused = subject.name === "" &&
    facts.anyAccepted.get(CALL_METHOD[subject.kind]) === false;
  return namesAny(words, path) || (code === ERROR.invalidParams && !allRefused);
}

/** Judges a call that breaks one rule. A refusal counts only with evidence that it is about that. */
export function judgeInvalidCall(
  { expect, delivery, transcript }: Trial<RejectionExpectation>,
  facts: Facts,
  evidence: CallEvidence,
): Finding[] {
  const { outcome } = evidence;
  if (outcome.kind === "accepted") {
    return [...outcome.findings, wronglyAccepted(expect, outcome.result)];
  }
  if (outcome.kind !== "refused") return outcome.findings;

  const exchange = lastRound(transcript).got;
  const subject = facts.about(expect.subject);
  const attribute = expect.path[0] ?? "";
  const unproved = (why: string): Finding[] => [
    ...outcome.findings,
    skip("call.rejected", "proves-nothing", why, { server: outcome.words }),
  ];
  if (subject.control === "refused" || subject.control === "failed") {
    return unproved("the valid call was refused too");
  }
  if (subject.refusedAttributes.has(attribute)) {
    return unproved("a valid value of the attribute was refused too");
  }
  if (outcome.code === ERROR.headerMismatch || exchange.http?.status === 404) {
    // A read with no URI lacks its Mcp-Name too.
    const mirrored = outcome.code === ERROR.headerMismatch &&
      (expect.subject.name === "" || delivery.mirrors?.some(({ path }) => path[0] === attribute));
    if (mirrored) return unproved("the server judged the mirrored header, not the argument");
    const message = "the call is refused for another reason than its arguments";
    const details = { expected: AN_ERROR, actual: outcomeOf(exchange), server: outcome.words };
    return [...outcome.findings, fail("call.rejected", message, { ...details, once: "subject" })];
  }
  if (controlStopped(evidence) && expect.subject.name !== "") {
    return [...outcome.findings, stoppedWorking(evidence)];
  }
  if (evidence.control?.kind !== "accepted" && !explainsRejection(expect, outcome, facts)) {
    return unproved(
      "the refusal does not name the attribute, and no valid call shows that it is about it",
    );
  }
  const due = expect.subject.kind === "prompt" ? [ERROR.invalidParams] : undefined;
  return [...outcome.findings, codeSlip(outcome, due) ?? pass("call.rejected")];
}

/** Whether a refusal shows by itself that it is about the name that does not exist. */
export function explainsUnknown(subject: Subject, { code, words }: Refusal, facts: Facts): boolean {
  const named = words.includes(subject.name);
  // "Method not found" and "<name> failed" could be said of any call.
  if (saysUnknown(words) && (named || words.toLowerCase().includes(subject.kind))) return true;
  const coded = code === ERROR.invalidParams || code === ERROR.legacyResourceNotFound;
  return (coded || named) && facts.anyAccepted.get(CALL_METHOD[subject.kind]) !== false;
}

/** Judges a call to a tool, resource or prompt that does not exist. */
export function judgeUnknownCall(
  { expect: { subject } }: Trial<UnknownExpectation>,
  facts: Facts,
  { outcome, control }: CallEvidence,
): Finding[] {
  if (outcome.kind === "accepted") {
    const details = { expected: "an error", actual: describeSuccess(outcome.result) };
    const message = `a ${subject.kind} that does not exist is answered as if it did`;
    return [...outcome.findings, fail("call.unknown", message, details)];
  }
  if (outcome.kind !== "refused") return outcome.findings;

  const aboutTheName = outcome.code !== ERROR.headerMismatch &&
    (control?.kind === "accepted" || explainsUnknown(subject, outcome, facts));
  if (!aboutTheName) {
    const why = "nothing shows that the refusal is about the name";
    return [
      ...outcome.findings,
      skip("call.unknown", "proves-nothing", why, { server: outcome.words }),
    ];
  }
  if (outcome.findings.some(({ check }) => check === "rpc.error-code")) return outcome.findings;
  return [...outcome.findings, unknownCodeFault(subject, outcome, facts) ?? pass("call.unknown")];
}

function unknownCodeFault(
  subject: Subject,
  refusal: Refusal,
  facts: Facts,
): Finding | undefined {
  if (subject.kind === "tool") return codeSlip(refusal);
  if (subject.kind === "prompt") return codeSlip(refusal, [ERROR.invalidParams]);
  const { codes, required } = facts.era.unknownResource;
  const slip = codeSlip(refusal, codes);
  return slip && required ? { ...slip, check: "call.unknown", verdict: "fail" } : slip;
}

/** A warning for a code other than those due; where none is due, only for -32603. */
function codeSlip({ code, words }: Refusal, due?: number[]): Finding | undefined {
  if (code === undefined || (due ? due.includes(code) : code !== ERROR.internal)) return undefined;
  return warn("call.rejection-code", "the refusal has an error code that does not fit", {
    expected: (due ?? [ERROR.invalidParams]).join(" or "),
    actual: String(code),
    server: words,
  });
}

function wronglyAccepted(expect: RejectionExpectation, result: JsonObject): Finding {
  const details = { expected: AN_ERROR, actual: describeSuccess(result) };
  const place = expect.path.length > 0 ? ` at '${expect.path.join(".")}'` : "";
  const message = `the server accepts a call that breaks ${expect.rule}${place}`;
  if (expect.rule === "additionalProperties" || expect.rule === "unevaluatedProperties") {
    return warn("call.extra-property", message, details);
  }
  const mayHaveDefault = expect.rule === "required" && expect.subject.kind === "tool";
  const hint = mayHaveDefault ? "; if it has a default, do not list it as required" : "";
  return fail("call.rejected", message + hint, details);
}

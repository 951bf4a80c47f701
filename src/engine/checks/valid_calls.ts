import type { JsonObject } from "../../common/json.ts";
import { quotedNames } from "../../common/text.ts";
import { ERROR } from "../../protocol/jsonrpc.ts";
import type { KnownFailure, SuccessExpectation } from "../model/expectation.ts";
import type { Facts, SubjectFacts } from "../model/facts.ts";
import { fail, type Finding, pass, skip, SKIP_REASONS, warn } from "../model/finding.ts";
import type { Trial } from "../model/trial.ts";
import { mayBeCrash, soundsLikeCrash } from "../wording/crashes.ts";
import { textIn } from "../wording/describe.ts";
import { missesSampleFile, saysExclusive } from "../wording/refusals.ts";
import type { Refusal } from "./call_outcome.ts";
import { type CallEvidence, controlStopped, stoppedWorking } from "./control.ts";
import { judgeKeyRefusal } from "./key_refusals.ts";
import { judgeStructured } from "./results.ts";

type Expected = SuccessExpectation & { known?: KnownFailure[] };

/** Judges a valid call, in the light of its subject's control. One cause gives one failure. */
export function judgeValidCall(
  trial: Trial<Expected>,
  facts: Facts,
  evidence: CallEvidence,
): Finding[] {
  const { expect } = trial;
  const { outcome } = evidence;
  const subject = facts.about(expect.subject);
  if (outcome.kind === "refused") {
    const finding = controlStopped(evidence) && subject.control !== "failed"
      ? stoppedWorking(evidence)
      : refusal(trial, outcome, subject);
    return [...outcome.findings, finding];
  }
  if (outcome.kind !== "accepted") return outcome.findings;

  const { outputSchema } = expect;
  return [
    ...outcome.findings,
    ...(outputSchema === undefined ? [] : judgeStructured(outcome.result, outputSchema, facts)),
    acceptance(expect, outcome.result, subject),
  ];
}

/** Whether an earlier and simpler call of the subject accounts for the refusal of this one. */
export function isAccountedFor(expect: Expected, subject: SubjectFacts): boolean {
  // That finding is made of a call that succeeds, so a refusal of this one is new.
  const onceAccepted = !expect.lacks &&
    expect.known?.some(({ check }) => check === "call.optional");
  return !expect.control && !onceAccepted &&
    (subject.control === "refused" || subject.control === "failed" ||
      (expect.varies ?? []).some((name) => subject.refusedAttributes.has(name)));
}

function acceptance(expect: Expected, result: JsonObject, subject: SubjectFacts): Finding {
  if (missesSampleFile(result)) {
    const message = SKIP_REASONS["needs-values"];
    return skip("call.needs-values", "needs-values", message, { server: textIn(result) });
  }
  if (!expect.adds || expect.byAction || subject.control !== "refused" || subject.needsOptional) {
    return pass("call.accepted");
  }
  const finding = reallyRequired(expect.varies ?? []);
  // Many an update refuses a call that would change nothing.
  return subject.promised?.ofOwnRecord ? { ...finding, verdict: "warning" } : finding;
}

function reallyRequired(names: string[], server?: string): Finding {
  const culprit = (names.length === 1 ? "" : "one of ") + quotedNames(names);
  return fail("call.optional", `optional attribute ${culprit} is really required`, {
    expected: "a schema that requires it, or one of several",
    actual: "the call with it is accepted, and the simplest call is refused",
    server,
  });
}

function refusal(trial: Trial<Expected>, refused: Refusal, subject: SubjectFacts): Finding {
  const { expect } = trial;
  const server = refused.words;
  const { kind, name } = expect.subject;
  if (subject.removed) {
    const message = `the server no longer lists this ${kind}`;
    return skip("call.accepted", "already-reported", message, { server });
  }
  if (isAccountedFor(expect, subject)) {
    const message = "refused, as an earlier and simpler call was";
    return skip("call.accepted", "already-reported", message, { server });
  }
  if (
    kind !== "tool" && kind !== "prompt" && /^https:\/\//i.test(name) &&
    refused.code !== ERROR.internal
  ) {
    const message = "a client may be meant to fetch an https resource from the web itself";
    return skip("call.accepted", "not-applicable", message, { server });
  }
  if (expect.lacks) {
    return subject.control === "accepted"
      ? reallyRequired(expect.lacks, server)
      : skip("call.optional", "proves-nothing", "the call with your values did not run", {
        server,
      });
  }
  // No other value would mend the headers.
  if (refused.code === ERROR.headerMismatch) {
    return fail("call.accepted", "a valid call is refused for its headers", {
      expected: "success",
      server,
    });
  }
  const ranAlone = !expect.control && subject.control === undefined;
  const ofKeys = refused.code !== ERROR.methodNotFound &&
    judgeKeyRefusal(trial, server, expect.control || ranAlone);
  if (ofKeys && ofKeys.check === "data.fetch") return ofKeys;
  // Whoever chose the value, this is the server's to mend.
  if (soundsLikeCrash(server)) {
    const message = `the ${kind} crashes on a call that its schema allows`;
    return fail("call.accepted", message, { expected: "success, or an error of its own", server });
  }
  if (ofKeys) return ofKeys;
  if (expect.ofOwnRecord && !mayBeCrash(server) && refused.code !== ERROR.methodNotFound) {
    const message =
      `tool ${name} needs values: it does not take the new record that this run gave it`;
    return skip("call.needs-values", "needs-values", message, { server });
  }
  if (expect.byAction && /requir|missing|must|need|provide/i.test(server)) {
    const message = `tool ${name} needs values: this action takes more than its schema requires`;
    return skip("call.needs-values", "needs-values", message, { server });
  }
  if (expect.adds && saysExclusive(server, expect.varies ?? [])) {
    const message = "optional attributes cannot be combined, and the schema does not say so";
    return warn("call.accepted", message, { server });
  }
  if ((!expect.invented && !ranAlone) || refused.code === ERROR.methodNotFound) {
    return fail("call.accepted", "a valid call is refused", { expected: "success", server });
  }
  const what = expect.control || ranAlone
    ? "this valid call"
    : `the sample for ${quotedNames(expect.varies ?? [])}`;
  const message = `${kind} ${name} needs values: the server refused ${what}. ` +
    "If it needs real data, give that with --values";
  return fail("call.needs-values", message, { server });
}

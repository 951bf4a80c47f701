import type { JsonObject } from "../../common/json.ts";
import { quotedNames } from "../../common/text.ts";
import { ERROR } from "../../protocol/jsonrpc.ts";
import { textIn } from "./answer.ts";
import { CALL_METHOD, type CallOutcome, type Refusal } from "./call_outcome.ts";
import type { Expectation, SuccessExpectation } from "../model/expectation.ts";
import { fail, type Finding, pass, skip, SKIP_REASONS } from "../model/finding.ts";
import { missesSampleFile, RATE_LIMITED } from "../wording/refusals.ts";
import { judgeStructured } from "./results.ts";
import { isNews, type RunState, type SubjectState } from "../run/run_state.ts";

/** Judges a valid call, in the light of its subject's control. One cause gives one failure. */
export function judgeValidCall(
  expect: SuccessExpectation,
  outcome: CallOutcome,
  state: RunState,
): Finding[] {
  const subject = state.subject(expect.subject, expect.control);
  if (expect.control && outcome.kind !== "undecided") {
    subject.control = outcome.kind === "refused" && outcome.rateLimited ? "failed" : outcome.kind;
    const method = CALL_METHOD[expect.subject.kind];
    state.anyAccepted.set(method, state.anyAccepted.get(method) || outcome.kind === "accepted");
  }
  if (outcome.kind === "refused") return [...outcome.findings, refusal(expect, outcome, subject)];
  if (outcome.kind !== "accepted") return outcome.findings;

  const { outputSchema } = expect;
  return [
    ...outcome.findings,
    ...(outputSchema === undefined ? [] : judgeStructured(outcome.result, outputSchema, state)),
    acceptance(expect, outcome.result, subject),
  ];
}

function acceptance(
  expect: SuccessExpectation,
  result: JsonObject,
  subject: SubjectState,
): Finding {
  if (missesSampleFile(result)) {
    const message = SKIP_REASONS["needs-values"];
    return skip("call.needs-values", "needs-values", message, { server: textIn(result) });
  }
  if (!expect.adds || subject.control !== "refused" || !isNews(subject.reported, "optional")) {
    return pass("call.accepted");
  }
  return reallyRequired(expect.varies ?? []);
}

function reallyRequired(names: string[], server?: string): Finding {
  const culprit = (names.length === 1 ? "" : "one of ") + quotedNames(names);
  return fail("call.optional", `optional attribute ${culprit} is really required`, {
    expected: "a schema that requires it, or one of several",
    actual: "the call with it is accepted, and the simplest call is refused",
    server,
  });
}

function refusal(
  expect: SuccessExpectation & Expectation,
  refused: Refusal,
  subject: SubjectState,
): Finding {
  const server = refused.words;
  if (subject.removed) {
    const message = `the server no longer lists this ${expect.subject.kind}`;
    return skip("call.accepted", "already-reported", message, { server });
  }
  const varies = expect.varies ?? [];
  // That finding is made of a call that succeeds, so a refusal of this one is new.
  const onceAccepted = !expect.lacks &&
    expect.known?.some(({ check }) => check === "call.optional");
  const explained = !expect.control && !onceAccepted &&
    (subject.control === "refused" || subject.control === "failed" ||
      varies.some((name) => subject.refused.has(name)));
  if (explained) {
    const message = "refused, as an earlier and simpler call was";
    return skip("call.accepted", "already-reported", message, { server });
  }
  if (refused.rateLimited) {
    // After a good control the subject has been tested. Without one, the run must not be green.
    return subject.control === "accepted"
      ? skip("call.accepted", "proves-nothing", RATE_LIMITED, { server })
      : fail("call.accepted", `${RATE_LIMITED}; raise its limit for the test`, { server });
  }
  if (expect.lacks) {
    return subject.control === "accepted"
      ? reallyRequired(expect.lacks, server)
      : skip("call.optional", "proves-nothing", "the call with your values did not run", {
        server,
      });
  }
  // An edge says nothing against an attribute's other values, nor a combination against each part.
  const blamesAttributes = expect.adds && !expect.edge && (varies.length === 1 || expect.invented);
  if (blamesAttributes) varies.forEach((name) => subject.refused.add(name));

  const ranAlone = !expect.control && subject.control === undefined;
  if ((!expect.invented && !ranAlone) || refused.code === ERROR.methodNotFound) {
    return fail("call.accepted", "a valid call is refused", { expected: "success", server });
  }
  const { kind, name } = expect.subject;
  const what = expect.control || ranAlone
    ? "this valid call"
    : `the sample for ${quotedNames(varies)}`;
  const message = `${kind} ${name} needs values: the server refused ${what}. ` +
    "If it needs real data, give that with --values";
  return fail("call.needs-values", message, { server });
}

import { CALL_METHOD, type CallOutcome, type Refusal } from "./call_outcome.ts";
import type { SuccessExpectation } from "./expectation.ts";
import { fail, type Finding, pass, skip } from "./finding.ts";
import { judgeStructured } from "./results.ts";
import { isNews, type RunState, type SubjectState } from "./run_state.ts";

/** Judges a valid call, in the light of its subject's control. One cause gives one failure. */
export function judgeValidCall(
  expect: SuccessExpectation,
  outcome: CallOutcome,
  state: RunState,
): Finding[] {
  const subject = state.subject(expect.subject, expect.control);
  if (expect.control && outcome.kind !== "undecided") {
    subject.control = outcome.kind;
    const method = CALL_METHOD[expect.subject.kind];
    state.anyAccepted.set(method, state.anyAccepted.get(method) || outcome.kind === "accepted");
  }
  if (outcome.kind === "refused") return [...outcome.findings, refusal(expect, outcome, subject)];
  if (outcome.kind !== "accepted") return outcome.findings;

  const { outputSchema } = expect;
  return [
    ...outcome.findings,
    ...(outputSchema === undefined ? [] : judgeStructured(outcome.result, outputSchema, state)),
    acceptance(expect, subject),
  ];
}

function acceptance(expect: SuccessExpectation, subject: SubjectState): Finding {
  if (!expect.adds || subject.control !== "refused" || !isNews(subject.reported, "optional")) {
    return pass("call.accepted");
  }
  const names = (expect.varies ?? []).map((name) => `'${name}'`);
  const culprit = names.length === 1 ? names[0] : `one of ${names.join(", ")}`;
  return fail("call.optional", `optional attribute ${culprit} is really required`, {
    expected: "the call without it to be accepted, as the schema promises",
    actual: "only the call with it is accepted",
  });
}

function refusal(expect: SuccessExpectation, refused: Refusal, subject: SubjectState): Finding {
  const server = refused.words;
  if (subject.removed) {
    const message = `the server no longer lists this ${expect.subject.kind}`;
    return skip("call.accepted", "already-reported", message, { server });
  }
  const varies = expect.varies ?? [];
  const explained = !expect.control &&
    (subject.control === "refused" || subject.control === "failed" ||
      varies.some((name) => subject.refused.has(name)));
  if (explained) {
    const message = "refused, as an earlier and simpler call was";
    return skip("call.accepted", "already-reported", message, { server });
  }
  // A refused edge says nothing against the attribute's other values.
  if (expect.adds && !expect.edge) varies.forEach((name) => subject.refused.add(name));

  const ranAlone = !expect.control && subject.control === undefined;
  if (!expect.invented && !ranAlone) {
    return fail("call.accepted", "a valid call is refused", { expected: "success", server });
  }
  if (!isNews(subject.reported, "values")) {
    const message = "another sample value is refused; see the 'needs values' failure";
    return skip("call.needs-values", "already-reported", message, { server });
  }
  const { kind, name } = expect.subject;
  const which = expect.control || ranAlone ? "" : ` for '${varies.join("', '")}'`;
  const message = `${kind} ${name} needs values: the server refused the ones sent${which}. ` +
    "If it needs real data, give that with --values";
  return fail("call.needs-values", message, { server });
}

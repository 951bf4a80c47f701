import type { Exchange } from "../../protocol/exchange.ts";
import { ERROR } from "../../protocol/jsonrpc.ts";
import { CALL_METHOD, type CallOutcome, type Refusal } from "./call_outcome.ts";
import { outcomeOf, serverWords } from "./answer.ts";
import type { Delivery, RejectionExpectation, UnknownExpectation } from "../model/expectation.ts";
import { fail, type Finding, pass, skip, warn } from "../model/finding.ts";
import { namesAny, RATE_LIMITED } from "../wording/refusals.ts";
import { isNews, type RunState } from "../run/run_state.ts";

const AN_ERROR = "a JSON-RPC error or an isError result";
const SAYS_UNKNOWN = /unknown|not found|no such|does not exist|not registered|unrecogni[sz]ed/i;

/** Judges a call that breaks one rule. A refusal counts only if it can be about that rule. */
export function judgeInvalidCall(
  expect: RejectionExpectation,
  delivery: Delivery,
  outcome: CallOutcome,
  exchange: Exchange,
  state: RunState,
): Finding[] {
  if (outcome.kind === "accepted") return [...outcome.findings, wronglyAccepted(expect, exchange)];
  if (outcome.kind !== "refused") return outcome.findings;

  const subject = state.subject(expect.subject);
  const attribute = expect.path[0] ?? "";
  const isNameless = expect.subject.name === "";
  const unproved = (why: string): Finding[] => [
    ...outcome.findings,
    skip("call.rejected", "proves-nothing", why, { server: outcome.words }),
  ];
  if (subject.control === "refused" || subject.control === "failed") {
    return unproved("the valid call was refused too");
  }
  if (subject.refused.has(attribute)) {
    return unproved("a valid value of the attribute was refused too");
  }
  if (outcome.code === ERROR.headerMismatch || exchange.http?.status === 404) {
    // A read with no URI lacks its Mcp-Name too.
    const mirrored = outcome.code === ERROR.headerMismatch &&
      (isNameless || delivery.mirrors?.some((mirror) => mirror.path[0] === attribute));
    if (mirrored) return unproved("the server judged the mirrored header, not the argument");
    const message = "the call is refused for another reason than its arguments";
    if (!isNews(subject.reported, message)) return unproved(`as in an earlier case, ${message}`);
    const details = { expected: AN_ERROR, actual: outcomeOf(exchange), server: outcome.words };
    return [...outcome.findings, fail("call.rejected", message, details)];
  }

  // A request without a subject of its own, such as a read with no URI, has all others as controls.
  const othersAccepted = isNameless
    ? state.anyAccepted.get(CALL_METHOD[expect.subject.kind])
    : undefined;
  const controlled = othersAccepted ?? subject.control === "accepted";
  const named = namesAny(outcome, expect.path);
  const coded = outcome.code === ERROR.invalidParams && othersAccepted !== false;
  if (outcome.rateLimited) return unproved(RATE_LIMITED);
  if (!controlled && !named && !coded) {
    return unproved("no valid call was accepted, and the refusal does not name the attribute");
  }
  const due = expect.subject.kind === "prompt" ? [ERROR.invalidParams] : undefined;
  return [...outcome.findings, codeSlip(outcome, due) ?? pass("call.rejected")];
}

/** Judges a call to a tool, resource or prompt that does not exist. */
export function judgeUnknownCall(
  { subject }: UnknownExpectation,
  outcome: CallOutcome,
  exchange: Exchange,
  state: RunState,
): Finding[] {
  if (outcome.kind === "accepted") {
    const details = { expected: "an error", actual: "success", server: serverWords(exchange) };
    const message = `a ${subject.kind} that does not exist is answered as if it did`;
    return [...outcome.findings, fail("call.unknown", message, details)];
  }
  if (outcome.kind !== "refused") return outcome.findings;

  const unproved = (why: string): Finding[] => [
    ...outcome.findings,
    skip("call.unknown", "proves-nothing", why, { server: outcome.words }),
  ];
  if (outcome.rateLimited) return unproved(RATE_LIMITED);
  const othersAccepted = state.anyAccepted.get(CALL_METHOD[subject.kind]);
  const coded = outcome.code === ERROR.invalidParams ||
    outcome.code === ERROR.legacyResourceNotFound;
  const named = outcome.words.includes(subject.name);
  // "Method not found" and "<name> failed" could be said of any call.
  const saysSo = SAYS_UNKNOWN.test(outcome.words) &&
    (named || outcome.words.toLowerCase().includes(subject.kind));
  const aboutTheName = outcome.code !== ERROR.headerMismatch &&
    (saysSo || (othersAccepted ?? (coded || named)));
  if (!aboutTheName) return unproved("nothing shows that the refusal is about the name");
  if (outcome.findings.some(({ check }) => check === "rpc.error-code")) return outcome.findings;
  return [...outcome.findings, unknownCodeFault(subject, outcome, state) ?? pass("call.unknown")];
}

function unknownCodeFault(
  subject: UnknownExpectation["subject"],
  refusal: Refusal,
  state: RunState,
): Finding | undefined {
  if (subject.kind === "tool") return codeSlip(refusal);
  if (subject.kind === "prompt") return codeSlip(refusal, [ERROR.invalidParams]);
  const { codes, required } = state.era.unknownResource;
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

function wronglyAccepted(expect: RejectionExpectation, exchange: Exchange): Finding {
  const details = { expected: AN_ERROR, actual: "success", server: serverWords(exchange) };
  const place = expect.path.length > 0 ? ` at '${expect.path.join(".")}'` : "";
  const message = `the server accepts a call that breaks ${expect.rule}${place}`;
  if (expect.rule === "additionalProperties" || expect.rule === "unevaluatedProperties") {
    return warn("call.extra-property", message, details);
  }
  const mayHaveDefault = expect.rule === "required" && expect.subject.kind === "tool";
  const hint = mayHaveDefault ? "; if it has a default, do not list it as required" : "";
  return fail("call.rejected", message + hint, details);
}

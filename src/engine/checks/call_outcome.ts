import { asArray, asObject, isObject, type JsonObject } from "../../common/json.ts";
import { ASK } from "../../protocol/capabilities.ts";
import type { Era } from "../../protocol/era.ts";
import type { Ask, Exchange } from "../../protocol/exchange.ts";
import { ERROR } from "../../protocol/jsonrpc.ts";
import { asksIn, isDeclined } from "../model/asks.ts";
import type { Subject } from "../model/expectation.ts";
import { fail, type Finding, skip, verdictOf, warn } from "../model/finding.ts";
import { lastRound, type Round, type Transcript } from "../model/transcript.ts";
import { namesAny, saysClientLacks, speaksOfRoots, speaksOfSample } from "../wording/refusals.ts";
import { statedError } from "../wording/stated_errors.ts";
import { outcomeOf, readAnswer, serverWords } from "./answer.ts";
import { judgeInputRequired, judgeResult } from "./results.ts";
import { soundsLikeCrash } from "../wording/crashes.ts";

/** The method that calls each kind of subject. */
export const CALL_METHOD: Record<Subject["kind"], string> = {
  tool: "tools/call",
  prompt: "prompts/get",
  resource: "resources/read",
  template: "resources/read",
};

/** The server said no: with a JSON-RPC error, an `isError` result, or a success that says only that. */
export interface Refusal {
  kind: "refused";
  /** Absent for a result. */
  code?: number;
  words: string;
}

/** What a server did with a call. `findings` judge the form of its answer, whatever it says. */
export type CallOutcome =
  & { findings: Finding[] }
  & ({ kind: "accepted"; result: JsonObject } | Refusal | { kind: "undecided" | "failed" });

/**
 * Reads the answer to `tools/call`, `prompts/get` or `resources/read`. A call that was declined
 * decides nothing, unless its case wished for that.
 */
export function readCall(subject: Subject, transcript: Transcript, era: Era): CallOutcome {
  const outcome = readFinalAnswer(subject, transcript, era);
  const { wish } = transcript.rounds[0]!.sent;
  const declined = asksIn(transcript).find(isDeclined);
  if (!declined || wish === "decline" || wish === "cancel") return outcome;
  if (outcome.kind === "failed" || outcome.kind === "undecided") return outcome;
  const server = outcome.kind === "refused" ? outcome.words : undefined;
  const message = whyDeclined(declined);
  const skipped = skip("result.input-required", "needs-input", message, { server });
  return { kind: "undecided", findings: [...outcome.findings, skipped] };
}

function whyDeclined({ request, answer }: Ask): string {
  if (!answer?.result) return "the server asked for something that the client has not declared";
  return asObject(request.params).mode === "url"
    ? "the server asked to visit a URL, which was declined"
    : "the server's form was declined; --answer accepts it, or gives its fields";
}

/** A task that could not be followed to an outcome. */
function withoutOutcome(transcript: Transcript): CallOutcome {
  const [before, { got }] = transcript.rounds.slice(-2) as [Round, Round];
  const details = { server: serverWords(before.got), once: "subject" as const };
  const ending = transcript.task!.ending;
  return ending === "unanswered" || (ending === "cancelled" && asksIn(transcript).some(isDeclined))
    ? { kind: "undecided", findings: [skip("result.input-required", "needs-input", got.broken!)] }
    : { kind: "failed", findings: [fail("task.status", got.broken!, details)] };
}

function readFinalAnswer(subject: Subject, transcript: Transcript, era: Era): CallOutcome {
  const round = lastRound(transcript);
  const ending = transcript.task?.ending;
  if (ending && ending !== "late") return withoutOutcome(transcript);
  const { findings, result, error } = readAnswer(round, era);
  for (const earlier of transcript.rounds.slice(0, -1)) {
    findings.push(
      ...readAnswer(earlier, era).findings.filter((it) =>
        it.verdict !== "pass" && !findings.some(({ check }) => check === it.check)
      ),
    );
  }
  if (!result && !error) {
    return { kind: verdictOf(findings) === "fail" ? "failed" : "undecided", findings };
  }
  if (transcript.endless) {
    const message =
      `the server still asks to be called again after ${transcript.rounds.length} rounds`;
    return { kind: "failed", findings: [...findings, fail("result.input-required", message)] };
  }
  if (era.typesResults && result?.resultType === "input_required") {
    return { kind: "undecided", findings: [...findings, judgeInputRequired(result)] };
  }
  if (result) findings.push(...judgeResult(CALL_METHOD[subject.kind], result, era));
  if (result && subject.kind !== "tool") return { kind: "accepted", result, findings };
  if (result && result.isError !== true) {
    const words = statedError(result, subject.name, transcript.rounds[0]!.sent.body);
    if (words === undefined) return { kind: "accepted", result, findings };
    const message =
      "the result only states an error, but lacks isError, so a client takes it for a success";
    findings.push(warn("result.is-error", message, { server: words, once: "subject" }));
    return { kind: "refused", words, findings };
  }
  const lacking = lackingCapability(transcript, error);
  if (lacking) return { kind: "undecided", findings: [...findings, lacking] };
  const code = typeof error?.code === "number" ? error.code : undefined;
  return { kind: "refused", code, words: serverWords(round.got) ?? "", findings };
}

/** The finding for a refusal that is about what this client cannot do, not about the call. */
function lackingCapability(transcript: Transcript, error?: JsonObject): Finding | undefined {
  const exchange = lastRound(transcript).got;
  const server = serverWords(exchange);
  if (error?.code === ERROR.missingCapability) {
    const malformed = judgeMissingCapability(exchange, error);
    if (malformed) return malformed;
  } else if (
    error?.code !== ERROR.legacyUrlElicitation && !saysClientLacks(server ?? "") &&
    !blamesOurAnswer(transcript, server ?? "", error)
  ) return undefined;
  const message =
    "the server needs more of a user, a model or roots than a test makes up; see --answer and --root";
  return skip("result.input-required", "needs-input", message, { server });
}

/** The failure of a -32021 that is malformed. */
export function judgeMissingCapability(exchange: Exchange, error: JsonObject): Finding | undefined {
  const wellFormed = isObject(asObject(error.data).requiredCapabilities) &&
    (exchange.http?.status ?? 400) === 400;
  return wellFormed
    ? undefined
    : fail("result.input-required", "the missing-capability error is malformed", {
      expected: "HTTP 400 with data.requiredCapabilities",
      actual: outcomeOf(exchange),
      server: serverWords(exchange),
    });
}

/** Whether a refusal is about what we made up for a form or a model, or about our lack of roots. */
function blamesOurAnswer({ rounds }: Transcript, words: string, error?: JsonObject): boolean {
  return !soundsLikeCrash(words) && asksIn({ rounds }).some(({ request: { method }, answer }) => {
    const { roots, content } = asObject(answer?.result);
    if (method === ASK.roots) return asArray(roots).length === 0 && speaksOfRoots(words);
    if (method === ASK.sampling) return speaksOfSample(words);
    const texts = Object.entries(asObject(content)).filter(([, value]) =>
      typeof value === "string"
    );
    // An internal error may name a field in passing, so it has to quote what we said.
    const clues = texts.flatMap((it) => error?.code === ERROR.internal ? it[1] : it);
    return !isObject(rounds[0]!.sent.wish) && namesAny(words, clues as string[]);
  });
}

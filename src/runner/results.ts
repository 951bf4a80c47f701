import { exactText } from "../common/exact_json.ts";
import { asObject } from "../common/json.ts";
import type { Secrets } from "../common/secrets.ts";
import { clip } from "../common/text.ts";
import { outcomeOf, serverWords } from "../engine/checks/answer.ts";
import { type Finding, verdictOf } from "../engine/model/finding.ts";
import type { CaseResult, PlacedCase } from "../engine/model/result.ts";
import { lastRound, messageIn, resultOf, type Round } from "../engine/model/transcript.ts";
import type { Trial } from "../engine/model/trial.ts";
import type { Assessment } from "../engine/run/trial.ts";
import { describeSuccess } from "../engine/wording/describe.ts";

const LONGEST_TEXT = 2_000;

/** Most cases pass the same few checks with the same values, so their results share those. */
const SHARED = new Map<string, unknown>();

/** The result of a case whose request was not sent. */
export function unsentResult(placed: PlacedCase, findings: Finding[]): CaseResult {
  return { ...placed, findings, verdict: verdictOf(findings), durationMs: 0 };
}

/** The result of a trial. It keeps no more of the transcript than a report shows. */
export function sentResult(
  placed: PlacedCase,
  { expect, transcript, outgoing, bound }: Trial,
  { findings, answered, differences }: Assessment,
  durationMs: number,
  secrets: Secrets,
): CaseResult {
  const round = lastRound(transcript);
  const verdict = verdictOf(findings);
  const sent: CaseResult["sent"] = { status: round.got.http?.status };
  if (verdict === "fail" || verdict === "warning") {
    const request = "subject" in expect ? withoutMeta(outgoing.body) : outgoing.body;
    sent.request = clip(secrets.redact(request), LONGEST_TEXT);
    sent.reply = clip(secrets.redact(replyOf(round)), LONGEST_TEXT);
  }
  const result: CaseResult = {
    case: placed.case,
    folders: placed.folders,
    findings: verdict === "pass" ? shared(findings) : findings,
    verdict,
    durationMs,
    sent: sent.request === undefined ? shared(sent) : sent,
  };
  if (answered) result.answered = true;
  if (differences?.length) result.differences = differences;
  const origins = bound.flatMap(({ into, origin }) => {
    const argument = (into[0] === "arguments" ? into.slice(1) : into).join(".");
    return origin === undefined ? [] : { argument, origin: secrets.redact(origin) };
  });
  if (origins.length > 0) result.origins = shared(origins);
  return result;
}

/** Every call has the same `_meta`, which would crowd out its arguments. */
function withoutMeta(body: string): string {
  const message = messageIn(body);
  return exactText({ ...message, params: { ...asObject(message.params), _meta: undefined } });
}

function shared<T>(value: T): T {
  const key = JSON.stringify(value);
  if (!SHARED.has(key)) SHARED.set(key, value);
  return SHARED.get(key) as T;
}

function replyOf(round: Round): string {
  const result = resultOf(round);
  return round.got.broken ?? serverWords(round.got) ??
    (result ? describeSuccess(result) : outcomeOf(round.got));
}

import { asArray, asObject, type JsonObject } from "../../common/json.ts";
import { show } from "../../common/text.ts";
import { type Era, eraOf, legacyEra, modernEra } from "../../protocol/era.ts";
import { type Exchange, replyIn } from "../../protocol/exchange.ts";
import { ERROR } from "../../protocol/jsonrpc.ts";
import { sessionIdIn } from "../../protocol/sessions.ts";
import { isLegacyVersion, LATEST_LEGACY_VERSION } from "../../protocol/versions.ts";
import { obstacleIn, outcomeOf, readAnswer, serverWords } from "./answer.ts";
import { compareCapabilities } from "../drift/listings.ts";
import { judgeChanges } from "./changes.ts";
import type { OpeningExpectation, VersionExpectation } from "../model/expectation.ts";
import { fail, type Finding, pass, skip, warn } from "../model/finding.ts";
import { judgeResult } from "./results.ts";
import { judgeRefusal } from "./rules.ts";
import type { Facts } from "../model/facts.ts";
import type { Round } from "../model/transcript.ts";

/** Judges `initialize` or `server/discover`. */
export function judgeOpening(
  expect: OpeningExpectation,
  round: Round,
  proposed: string,
  era: Era,
): Finding[] {
  const exchange = round.got;
  const { findings, result, error } = readAnswer(round, era);
  if (!result) {
    if (!error) return findings;
    const details = { expected: "a result", server: serverWords(exchange) };
    return [...findings, fail("lifecycle.open", `${era.openingMethod} is refused`, details)];
  }

  const sessionId = sessionIdIn(exchange);
  if (era.hasSessions && sessionId !== undefined && !/^[!-~]+$/.test(sessionId)) {
    const message = "the session id has characters other than visible ASCII";
    findings.push(fail("session.id", message, { actual: show(sessionId) }));
  }
  if (expect.empty) {
    const message = "the server offers no tool, resource or prompt, so none is tested";
    findings.push(fail("listing.callable", message));
  }
  const { capabilities } = era.readGreeting(result);
  const changes = compareCapabilities(expect.capabilities, capabilities, expect.absentFields);
  return [
    ...findings,
    ...judgeGreeting({ kind: "version", version: proposed, spoken: "yes" }, era, result),
    ...judgeChanges("drift.capabilities", changes, expect.drift),
  ];
}

/** Judges the answer to one offered version, by the rules of the era that offered it. */
export function judgeVersion(expect: VersionExpectation, round: Round, facts: Facts): Finding[] {
  const { version, spoken } = expect;
  // A version that does not exist is offered in the era of the suite.
  const modern = (spoken === "never" ? facts.era : eraOf(version)).name === "modern";
  if (modern && spoken === "never") return judgeUnsupported(expect, round, facts);

  const obstacle = obstacleIn(round.got);
  if (obstacle) return [obstacle];
  const answered = replyIn(round.got, round.sent.id)?.result;
  if (!answered) return [refusedVersion(expect, round.got, facts)];

  const agreed = asObject(answered).protocolVersion;
  const era = modern
    ? modernEra(version)
    : legacyEra(isLegacyVersion(agreed) ? agreed : LATEST_LEGACY_VERSION);
  const { findings, result } = readAnswer(round, era);
  if (!result) return findings;
  // A legacy server that answers every method has not claimed the modern era.
  if (modern && spoken === "maybe" && !result.supportedVersions) {
    return [pass("version.negotiation")];
  }
  return [...findings, ...judgeGreeting(expect, era, result)];
}

function judgeGreeting(expect: VersionExpectation, era: Era, result: JsonObject): Finding[] {
  const findings = judgeResult(era.openingMethod, result, era);
  // A result that names no version is malformed, and that is its one fault.
  const namesNone = era.readGreeting(result).versions.length === 0;
  const explained = namesNone && findings.some(({ verdict }) => verdict === "fail");
  return explained ? findings : [...findings, negotiated(expect, era, result)];
}

function negotiated(expect: VersionExpectation, era: Era, result: JsonObject): Finding {
  const { version, spoken } = expect;
  const { versions } = era.readGreeting(result);
  const actual = show(era.name === "modern" ? versions : versions[0]);
  const kept = versions.includes(version);
  if (spoken === "never" && kept) {
    const details = { expected: "a version that the server speaks", actual };
    return fail("version.unknown", "the server agrees to a version that does not exist", details);
  }
  if (!kept && (spoken === "yes" || era.name === "modern")) {
    const details = { expected: show(version), actual };
    return fail("version.negotiation", `the server does not keep to ${version}`, details);
  }
  if (era.name === "legacy" && !isLegacyVersion(versions[0])) {
    const details = { expected: "a revision that has initialize", actual };
    return fail("version.negotiation", "the server answers with an unknown version", details);
  }
  return pass(spoken === "never" ? "version.unknown" : "version.negotiation");
}

function refusedVersion(expect: VersionExpectation, exchange: Exchange, facts: Facts): Finding {
  const check = expect.spoken === "never" ? "version.unknown" : "version.negotiation";
  const details = { actual: outcomeOf(exchange), server: serverWords(exchange) };
  if (facts.openingRefused) {
    return skip(check, "already-reported", "the server refused the opening request too", details);
  }
  if (expect.spoken === "yes") {
    const message = `the server refuses ${expect.version}, which its contract names`;
    return fail(check, message, { expected: "a result", ...details });
  }
  // No server has to speak the other era.
  if (eraOf(expect.version).name !== facts.era.name) return pass(check);
  // The specification demands a counter-offer, yet shows such an error as an example.
  const message = "the server refuses a version instead of offering one that it speaks";
  return warn(check, message, { expected: "a result with another version", ...details });
}

function judgeUnsupported(
  expect: VersionExpectation,
  round: Round,
  facts: Facts,
): Finding[] {
  const exchange = round.got;
  const rule = { statuses: [400], codes: [ERROR.unsupportedVersion] };
  const refusal = { check: "version.unknown", anyStatus: expect.anyStatus } as const;
  const findings = judgeRefusal(refusal, rule, round, facts);
  if (findings.some(({ verdict }) => verdict !== "pass")) return findings;
  const { supported, requested } = asObject(asObject(replyIn(exchange, round.sent.id)?.error).data);
  if (asArray(supported).includes(facts.era.version) && requested === expect.version) {
    return findings;
  }
  return [fail("version.unknown", "the error does not say which versions the server speaks", {
    expected: `data.supported with ${facts.era.version}, and data.requested`,
    server: serverWords(exchange),
  })];
}

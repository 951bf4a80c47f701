import { asObject } from "../../common/json.ts";
import { show } from "../../common/text.ts";
import type { Era } from "../../protocol/era.ts";
import { type Exchange, replyIn } from "../../protocol/exchange.ts";
import { ERROR } from "../../protocol/jsonrpc.ts";
import { since } from "../../protocol/versions.ts";
import { errorFaults, obstacleIn, outcomeOf, readAnswer, serverWords } from "./answer.ts";
import type { CheckId } from "../model/catalog.ts";
import type { RuleExpectation } from "../model/expectation.ts";
import { fail, type Finding, pass, skip, warn } from "../model/finding.ts";
import { judgeApp, judgeCompletion, judgeDeclared, judgeUndeclaredCompletion } from "./features.ts";
import type { Facts } from "../model/facts.ts";
import type { Round } from "../model/transcript.ts";

/** How a request must be turned down. */
export interface RefusalRule {
  /** The statuses that are right. Without them, any that is not an obstacle. */
  statuses?: number[];
  /** The error codes that are right. Without them, the body does not matter. */
  codes?: number[];
  /** A bare HTTP error will do, with no JSON-RPC error in it. */
  bodyOptional?: boolean;
  /** What is only a warning: being turned down in another way, or also not at all. */
  tolerates?: "other-refusal" | "anything";
  /** The response must carry `WWW-Authenticate`. */
  challenge?: boolean;
}

// A gateway that compares the headers need not speak JSON-RPC.
const MISMATCH: RefusalRule = {
  statuses: [400],
  codes: [ERROR.headerMismatch],
  bodyOptional: true,
};
const UNAUTHORIZED: RefusalRule = { statuses: [401], challenge: true };

/** How the request of a rule's case must be turned down. */
export function refusalRule({ check, anyStatus }: RuleExpectation, era: Era): RefusalRule {
  const rules: Partial<Record<CheckId, RefusalRule>> = {
    "rpc.unknown-method": {
      statuses: era.unknownMethodStatuses,
      codes: [ERROR.methodNotFound],
    },
    "rpc.malformed-json": { codes: [ERROR.parse], bodyOptional: true, tolerates: "other-refusal" },
    "rpc.invalid-request": {
      // The official SDKs differ on which of these an invalid request is.
      codes: [ERROR.invalidRequest, ERROR.parse, ERROR.invalidParams, ERROR.headerMismatch],
      bodyOptional: true,
      tolerates: "other-refusal",
    },
    "http.origin": {
      statuses: since(era.version, "2025-11-25") ? [403] : [403, 400, 421],
      tolerates: "anything",
    },
    "session.missing": { statuses: [400], tolerates: "anything" },
    "session.ended": { statuses: [404], tolerates: "other-refusal" },
    // A modern server may look at the version before it compares it.
    "version.header": era.needsMeta
      ? { ...MISMATCH, codes: [ERROR.headerMismatch, ERROR.unsupportedVersion] }
      : { statuses: [400] },
    // The version header then matches nothing. With no header, the request may be a legacy one.
    "meta.missing": anyStatus
      ? {}
      : { statuses: [400], codes: [ERROR.invalidParams, ERROR.headerMismatch] },
    "header.method": MISMATCH,
    "header.name": MISMATCH,
    "header.param": MISMATCH,
    "auth.no-token": UNAUTHORIZED,
    "auth.bad-token": UNAUTHORIZED,
  };
  return rules[check] ?? {};
}

/** Judges a case that tests one rule of the protocol. */
export function judgeRule(
  expect: RuleExpectation,
  round: Round,
  facts: Facts,
): Finding[] {
  const exchange = round.got;
  switch (expect.check) {
    case "lifecycle.notification":
      return [obstacleIn(exchange) ?? judgeNotification(exchange)];
    case "lifecycle.ping":
      return judgePing(round, facts.era);
    case "completion.answer":
      return judgeCompletion(round, facts.era);
    case "completion.declared":
      return [judgeUndeclaredCompletion(round, facts)];
    case "log.level":
    case "subscription.subscribe":
      return judgeDeclared(expect.check, round, facts.era);
    case "apps.resource":
      return judgeApp(round, facts.era);
    case "session.delete":
      return [obstacleIn(exchange) ?? judgeDeletion(exchange)];
  }
  return judgeRefusal(expect, refusalRule(expect, facts.era), round, facts);
}

/** Judges the answer to a request that must be turned down. */
export function judgeRefusal(
  { check, anyStatus }: Pick<RuleExpectation, "check" | "anyStatus">,
  rule: RefusalRule,
  round: Round,
  { era, openingRefused }: Facts,
): Finding[] {
  const exchange = round.got;
  const obstacle = obstacleIn(exchange, rule.challenge ? [401, 403] : rule.statuses);
  if (obstacle) return [obstacle];

  const status = anyStatus ? undefined : exchange.http?.status;
  const reply = replyIn(exchange, round.sent.id);
  const error = reply?.jsonrpc === undefined && rule.bodyOptional ? undefined : reply?.error;
  const refused = (status ?? 0) >= 400 || error !== undefined;
  if (refused && openingRefused) {
    return [skip(check, "proves-nothing", "the server refused the opening request too")];
  }
  const statusFits = status === undefined || (rule.statuses?.includes(status) ?? true);
  const codeFits = !rule.codes ||
    (error === undefined ? rule.bodyOptional : rule.codes.includes(asObject(error).code as number));
  const challengeFits = !rule.challenge || !!exchange.http?.headers["www-authenticate"];
  if (refused && statusFits && codeFits && challengeFits) {
    if (!rule.codes || error === undefined) return [pass(check)];
    // A request turned down before it was read may be answered without its id.
    const mayLackId = (reply!.id ?? null) === null && check !== "rpc.unknown-method";
    const envelope = mayLackId || rule.tolerates
      ? errorFaults(error, era)
      : readAnswer(round, era).findings;
    return [...envelope, pass(check)];
  }

  const tolerated = rule.tolerates === "anything" || (rule.tolerates !== undefined && refused);
  const message = refused
    ? "the request is refused in the wrong way"
    : "the request is not refused";
  return [(tolerated ? warn : fail)(check, message, {
    expected: describe(rule, status !== undefined),
    actual: outcomeOf(exchange) + (challengeFits || !refused ? "" : ", and no challenge"),
    server: refused ? serverWords(exchange) : undefined,
  })];
}

function describe(rule: RefusalRule, withStatus: boolean): string {
  const parts = [
    withStatus && rule.statuses && `HTTP ${rule.statuses[0]}`,
    rule.codes && `error ${rule.codes[0]}`,
    rule.challenge && "a WWW-Authenticate header",
  ];
  return parts.filter(Boolean).join(" with ") || "an error";
}

/** Judges the answer to a notification that the server has accepted. */
export function judgeNotification({ http, messages, noise }: Exchange): Finding {
  // Web frameworks fill an empty 202 with its reason phrase, which no client reads.
  if (!http || (http.status === 202 && messages.length === 0)) {
    return pass("lifecycle.notification");
  }
  return fail("lifecycle.notification", "a notification must be acknowledged, not answered", {
    expected: "HTTP 202 with no body",
    actual: `HTTP ${http.status}${messages.length + noise.length > 0 ? " with a body" : ""}`,
    server: messages.length > 0 ? show(messages[0]) : noise[0],
  });
}

function judgePing(round: Round, era: Era): Finding[] {
  const exchange = round.got;
  const { findings, result, error } = readAnswer(round, era);
  if (!result && !error) return findings;
  if (result && Object.keys(result).every((key) => key === "_meta" || key === "resultType")) {
    return [...findings, pass("lifecycle.ping")];
  }
  const details = { expected: "{}", actual: outcomeOf(exchange), server: serverWords(exchange) };
  return [...findings, fail("lifecycle.ping", "ping does not get an empty result", details)];
}

function judgeDeletion(exchange: Exchange): Finding {
  const status = exchange.http?.status ?? 200;
  if (status < 300 || status === 405) return pass("session.delete");
  return warn("session.delete", "the server neither ends the session nor says that it cannot", {
    expected: "HTTP 2xx or 405",
    actual: `HTTP ${status}`,
    server: serverWords(exchange),
  });
}

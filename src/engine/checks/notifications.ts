/** Judges what a server sends besides its replies. */
import { asObject, getOwn, isObject, type Json, type JsonObject } from "../../common/json.ts";
import { show } from "../../common/text.ts";
import { isReply, isRequest } from "../../protocol/jsonrpc.ts";
import {
  CHANGES,
  LOG_LEVEL,
  LOG_LEVELS,
  metaOf,
  NOTIFICATION,
  subscriptionOf,
} from "../../protocol/notifications.ts";
import { GIVEN_UP } from "../../protocol/progress_token.ts";
import type { Facts } from "../model/facts.ts";
import { fail, type Finding, warn } from "../model/finding.ts";
import { messageIn, type Round } from "../model/transcript.ts";
import { kindAndSize } from "../wording/describe.ts";
import { judgeMeta } from "./conventions.ts";

const ONCE = { once: "run" } as const;

/** Judges one message that came with a round, in its call or outside any. Progress is judged apart. */
export function judgeMessage(message: Json, round: Round, facts: Facts, inCall = true): Finding[] {
  if (!isWellFormed(message)) {
    return [fail("rpc.message", "the server sends JSON that is no JSON-RPC message", {
      expected: 'jsonrpc "2.0", a string method, an object as params, and no null id',
      actual: isObject(message) ? `the members ${Object.keys(message)}` : kindAndSize(message),
    })];
  }
  if (isReply(message)) return [];
  const { method } = message;
  const findings = judgeMeta(metaOf(message), facts.era);
  const finding = method === NOTIFICATION.cancelled
    ? cancellation(message, round, facts)
    : change(message, facts);
  if (finding) findings.push(finding);
  if (method === NOTIFICATION.log) findings.push(...log(message, round, facts, inCall));
  return findings;
}

function isWellFormed(message: Json): message is JsonObject {
  if (!isObject(message) || message.jsonrpc !== "2.0") return false;
  if ("result" in message || "error" in message) return true;
  const { id = 0, method, params = {} } = message;
  return /^(?:string|number)$/.test(typeof id) && typeof method === "string" &&
    isObject(params ?? {});
}

function log(message: JsonObject, { sent }: Round, facts: Facts, inCall: boolean): Finding[] {
  const findings: Finding[] = [];
  const params = asObject(message.params);
  if (!LOG_LEVELS.includes(params.level as string) || params.data === undefined) {
    findings.push(fail("log.message", "a log message needs a known level and data", {
      actual: `level ${show(params.level)} ${params.data === undefined ? "without" : "with"} data`,
    }));
  }
  if (facts.holdsCredential(JSON.stringify(params), sent.body)) {
    findings.push(fail("log.credential", "a log message holds one of this run's credentials"));
  }
  if (facts.capabilities && !facts.capabilities.logging) {
    findings.push(warn("log.declared", "the server logs, but does not declare logging", ONCE));
  }
  if (facts.era.needsMeta && !(inCall && metaOf(messageIn(sent.body))[LOG_LEVEL])) {
    findings.push(
      warn("log.unasked", "the server logs outside a request that has a logLevel", ONCE),
    );
  }
  return findings;
}

function change(message: JsonObject, { era, capabilities }: Facts): Finding | undefined {
  const [capability, flag] = getOwn(CHANGES, String(message.method)) ?? [];
  if (!capability || !flag || isGivenUp(subscriptionOf(message))) return undefined;
  const why = !era.serverMayAsk
    ? "outside a subscription"
    : capabilities && !asObject(capabilities[capability])[flag] &&
      `without declaring ${capability}.${flag}`;
  if (!why) return undefined;
  return warn("subscription.unasked", `the server sends ${message.method} ${why}`, ONCE);
}

function cancellation(
  message: JsonObject,
  { sent, got }: Round,
  { era }: Facts,
): Finding | undefined {
  const { requestId } = asObject(message.params);
  // The two sides number their requests apart, and the server's may have gone on another stream.
  const asked = [...got.messages, ...got.asks?.map(({ request }) => request) ?? []];
  const allowed = era.serverMayAsk
    ? requestId !== sent.id || asked.some((it) => isRequest(it) && it.id === requestId)
    : isGivenUp(requestId);
  if (allowed) return undefined;
  const what = era.serverMayAsk ? "a request of the client" : "something that is no subscription";
  return fail("cancellation.sent", `the server cancels ${what}`, { actual: show(requestId) });
}

function isGivenUp(id: Json | undefined): boolean {
  return String(id).startsWith(GIVEN_UP);
}

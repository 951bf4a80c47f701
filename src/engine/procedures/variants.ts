/** Sends the request of a rule's case in further ways, so that one case tries a whole rule. */
import { asObject } from "../../common/json.ts";
import { HEADER, legacyEra } from "../../protocol/era.ts";
import type { Outgoing } from "../../protocol/exchange.ts";
import { inBase64 } from "../../protocol/mirrored_headers.ts";
import { outcomeOf, serverWords } from "../checks/answer.ts";
import { judgeRefusal, refusalRule } from "../checks/rules.ts";
import type { Conversation } from "../conversation/conversation.ts";
import { discardSession } from "../conversation/session.ts";
import type { Task } from "../conversation/task.ts";
import type { RuleExpectation } from "../model/expectation.ts";
import { fail, type Finding, verdictOf } from "../model/finding.ts";
import { valueAt } from "../model/path.ts";
import type { Variant } from "../model/protocol_expectations.ts";
import { messageIn, resultOf } from "../model/transcript.ts";
import type { Trial } from "../model/trial.ts";
import type { RunState } from "../run/run_state.ts";

/** The last revision whose clients send no version header. */
const HEADERLESS_VERSION = "2025-03-26";

/** What is wrong with the answers to a case's variants. A failure ends them: it is the one cause. */
export function* tryVariants(
  trial: Trial<RuleExpectation>,
  { talk, facts }: RunState,
): Task<Finding[]> {
  const findings: Finding[] = [];
  for (const variant of trial.outgoing.mayWrite ? [] : trial.expect.variants ?? []) {
    const expect = { ...trial.expect, check: variant.check ?? trial.expect.check };
    const outgoing = varied(trial, variant, talk);
    if (!outgoing) continue;
    const round = yield* talk.deliver(outgoing);
    let found: Finding[] = [];
    if (!variant.allowed) {
      found = judgeRefusal(expect, refusalRule(expect, facts.era), round, facts)
        .filter(({ verdict }) => verdict === "fail" || verdict === "warning");
      const mayBeOld = variant.header?.[0] === HEADER.version && found.length > 0;
      if (mayBeOld && (yield* servesOldClients(talk))) continue;
    } else if (!resultOf(round)) {
      const plain = yield* talk.deliver(varied(trial, { what: "" }, talk)!);
      const [expected, actual] = [outcomeOf(plain.got), outcomeOf(round.got)];
      const details = { expected, actual, server: round.got.broken ?? serverWords(round.got) };
      if (actual !== expected) found = [fail(expect.check, "the request is refused", details)];
    }
    const fresh = found.filter(({ check }) => !findings.some((it) => it.check === check));
    findings.push(...fresh.map((it) => ({ ...it, message: `${variant.what}, ${it.message}` })));
    if (verdictOf(found) === "fail") break;
  }
  return findings;
}

/** The case's request as it should be, but for the variant. None if that would change nothing. */
function varied(
  { outgoing, delivery }: Trial<RuleExpectation>,
  { header, without }: Variant,
  talk: Conversation,
): Outgoing | undefined {
  const { method, params } = messageIn(outgoing.body);
  const { _meta, ...rest } = asObject(params);
  // The era shares one `_meta` between its requests.
  const message = messageIn(talk.request(String(method), rest).body);
  if (without) {
    delete asObject(valueAt(message.params, without.slice(0, -1)))[without[without.length - 1]!];
  }
  const sent = talk.outgoing(message, delivery.mirrors);
  if (!header) return sent;

  const [name, change] = header;
  const { [name]: value, ...headers } = sent.headers!;
  if (value === undefined) return undefined;
  const encoded = value.startsWith("=?base64?") ? value : inBase64(value);
  const changed = {
    missing: undefined,
    base64: encoded,
    // A lenient decoder skips the stranger, and then finds a match.
    "bad-base64": encoded.replace("64?", "64?!"),
    "other-case": value.toUpperCase(),
  }[change];
  if (changed !== undefined) headers[name.toUpperCase()] = changed;
  return { ...sent, headers };
}

function* servesOldClients(talk: Conversation): Task<boolean> {
  const era = legacyEra(HEADERLESS_VERSION);
  const round = yield* talk.deliver(talk.outgoing(era.opening(talk.nextId()), [], era));
  return yield* discardSession(round, era.version);
}

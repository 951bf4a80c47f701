import { asObject, isObject, type JsonObject } from "../../common/json.ts";
import type { Era } from "../../protocol/era.ts";
import type { Exchange, Outgoing } from "../../protocol/exchange.ts";
import { ERROR, isRequest } from "../../protocol/jsonrpc.ts";
import { outcomeOf, readAnswer, serverWords } from "./answer.ts";
import type { Subject } from "../model/expectation.ts";
import { fail, type Finding, skip, verdictOf } from "../model/finding.ts";
import { isRateLimit } from "../wording/refusals.ts";
import { judgeInputRequired, judgeResult } from "./results.ts";

/** The method that calls each kind of subject. */
export const CALL_METHOD: Record<Subject["kind"], string> = {
  tool: "tools/call",
  prompt: "prompts/get",
  resource: "resources/read",
  template: "resources/read",
};

/** The legacy era has no code for this, so an SDK says it in words. */
const CLIENT_LACKS =
  /\bclient (?:does not|doesn't) support (?:\w+ )?(?:elicitation|sampling|roots)\b/i;

/** The server said no, with a JSON-RPC error or with an `isError` result. */
export interface Refusal {
  kind: "refused";
  /** Absent for an `isError` result. */
  code?: number;
  words: string;
  /** The call was refused for coming too often, and not for what it holds. */
  rateLimited: boolean;
}

/** What a server did with a call. `findings` judge the form of its answer, whatever it says. */
export type CallOutcome =
  & { findings: Finding[] }
  & ({ kind: "accepted"; result: JsonObject } | Refusal | { kind: "undecided" | "failed" });

/** Reads the answer to `tools/call`, `prompts/get` or `resources/read`. */
export function readCall(
  subject: Subject,
  { id, body }: Outgoing,
  exchange: Exchange,
  era: Era,
): CallOutcome {
  const { findings, result, error } = readAnswer(exchange, id, era);
  if (!result && !error) {
    return { kind: verdictOf(findings) === "fail" ? "failed" : "undecided", findings };
  }
  if (era.typesResults && result?.resultType === "input_required") {
    return { kind: "undecided", findings: [...findings, judgeInputRequired(result)] };
  }
  if (result) findings.push(...judgeResult(CALL_METHOD[subject.kind], result, era));
  if (result && !(subject.kind === "tool" && result.isError === true)) {
    return { kind: "accepted", result, findings };
  }
  const lacking = lackingCapability(exchange, error);
  if (lacking) return { kind: "undecided", findings: [...findings, lacking] };
  const code = typeof error?.code === "number" ? error.code : undefined;
  const words = serverWords(exchange) ?? "";
  const rateLimited = code !== ERROR.invalidParams && isRateLimit(words, body);
  return { kind: "refused", code, words, rateLimited, findings };
}

/** The finding for a refusal that is about what this client cannot do, not about the call. */
function lackingCapability(exchange: Exchange, error?: JsonObject): Finding | undefined {
  const server = serverWords(exchange);
  if (error?.code === ERROR.missingCapability) {
    const wellFormed = isObject(asObject(error.data).requiredCapabilities) &&
      (exchange.http?.status ?? 400) === 400;
    if (!wellFormed) {
      return fail("result.input-required", "the missing-capability error is malformed", {
        expected: "HTTP 400 with data.requiredCapabilities",
        actual: outcomeOf(exchange),
        server,
      });
    }
  } else if (
    error?.code !== ERROR.legacyUrlElicitation && !CLIENT_LACKS.test(server ?? "") &&
    !exchange.messages.some((message) => isRequest(message) && message.method !== "ping")
  ) return undefined;
  const message = "the server needs elicitation, sampling or roots, which a test cannot give";
  return skip("result.input-required", "needs-input", message, { server });
}

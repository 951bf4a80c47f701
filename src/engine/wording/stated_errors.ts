/** Tells a success that only states an error from data that merely mentions one. */
import { isObject, type Json, jsonIn, type JsonObject } from "../../common/json.ts";
import { show, wordsOf } from "../../common/text.ts";
import { hasStackTrace } from "./crashes.ts";
import { textIn } from "./describe.ts";

const LONGEST_STATEMENT = 2_000;

/** How a statement of failure starts, after any sign such as ❌. */
const OPENING = new RegExp(
  "^(?:(?:[\\w.]+ ){0,3}(?:[\\w.]*(?:error|exception)|failed|failure)(?: -?\\d+| \\([^)]*\\))?\\]?[:!]" +
    "|error\\]|error (?:[a-z]+ing(?= [^:]+:)|while|during|in|from|occurred) |an? (?:\\w+ )?error (?:has )?occurred" +
    "|(?:sorry, )?(?:i )?(?:failed to|unable to|could ?n[o']t|can ?n[o']t|can't) " +
    "|something went wrong|traceback \\(most recent|E(?:NOENT|ACCES|PERM|CONN[A-Z]+|NOTFOUND|TIMEDOUT):)",
  "i",
);

/** What no listing of logs is taken to mean: the server's own request was turned away. */
const TURNED_AWAY =
  /^(?:[\w ]{0,20}: )?(?:HTTP )?(?:[45]\d\d:? )?(?:unauthori[sz]ed|forbidden|(?:permission|access) denied|not (?:authenticated|authori[sz]ed|logged in)|authentication (?:failed|required)|internal server error|service unavailable|bad (?:request|gateway)|too many requests|rate limit exceeded)(?:$|[.:!,])/i;

/** One short sentence that says no. "No files found" is an empty answer, and is not among them. */
const SHORT_NO =
  /^(?:(?:\S+ ){0,8}(?:not found|does not exist|doesn't exist)(?:$|[.:!]| (?:in|for|with|at) )|no such |(?:invalid|unknown|missing required) (?:\S+ ){0,2}\S+:)/i;

/** Starts as data does: with a count of nothing, a time, a title or the mark of a list. */
const DATA =
  /^(?:[Nn]o (?!such)|0 |[-*•] |\d+[.)] |.{0,32}\d\d:\d\d:\d\d|Can(?:not|'t) [A-Z][a-z])/;

/** The line of a log, or of a list of errors. */
const ENTRY = /\d\d:\d\d:\d\d|^\W*(?:error|warn(?:ing)?|info|debug)\b/i;

const FAILURE_FLAG = /^(?:success|ok|succeeded)$/i;
const FAILURE_STATUS = /^(?:error|fail|failed|failure)$/i;
/** The members of an envelope around an error. Any other member is data. */
const ENVELOPE_MEMBER =
  /^(?:(?:is_?)?err(?:or)?s?(?:_?(?:code|message|msg|type|description|details?))?|success|succeeded|ok|status(?:_?code)?|code|message|msg|details?|reason|hint|suggestions?|type|timestamp|stack(?:_?trace)?|traceback|retryable|tool|operation|(?:request|trace)_?id)$/i;

/** The words of a tool's result that has no `isError`, if all that it says is that the call failed. */
export function statedError(result: JsonObject, tool: string, request: string): string | undefined {
  if (
    Array.isArray(result.content) && result.content.some((it) => isObject(it) && it.type !== "text")
  ) {
    return undefined;
  }
  const text = textIn(result, "\n").trim() || show(result.structuredContent ?? "");
  if (text.length > LONGEST_STATEMENT * (hasStackTrace(text) ? 10 : 1)) return undefined;
  const value = text[0] === "{" ? jsonIn(text) : undefined;
  // A call that asks for errors may well get one as its data.
  const aboutErrors = /:\s*"errors?"/i.test(request) ||
    wordsOf(tool).some((word) => /^(?:logs?|errors?|exceptions?|console|diagnostics)$/.test(word));
  if (isObject(value)) return isErrorEnvelope(value, aboutErrors) ? text : undefined;

  const [first = "", ...rest] = text.replace(/^(?![-*•] )[^\p{L}\d"{]+/u, "").replace(/\*\*/g, "")
    .split(
      "\n",
    );
  // An echo of our own words is no statement of the server's.
  if (request.includes(first) || rest.some((line) => ENTRY.test(line))) return undefined;
  if (TURNED_AWAY.test(first)) return text;
  if (aboutErrors || DATA.test(first)) return undefined;
  return OPENING.test(first) || (rest.length <= 2 && SHORT_NO.test(first)) ? text : undefined;
}

function isErrorEnvelope(value: JsonObject, aboutErrors: boolean): boolean {
  const members = Object.entries(value).filter(([, member]) => !isEmpty(member));
  const has = (test: (key: string, member: Json | undefined) => boolean): boolean =>
    members.some(([key, member]) => test(key, member));
  const denies = has((key, it) => FAILURE_FLAG.test(key) && it === false);
  const explains = has((key, it) => /^(?:is_?)?error$/i.test(key) && it !== false);
  // These two together are plain, whatever stands beside them.
  if (denies && explains) return true;
  if (!members.every(([key]) => ENVELOPE_MEMBER.test(key))) return false;
  if (has((key, it) => FAILURE_FLAG.test(key) && it === true)) return false;
  return denies || (explains && !aboutErrors) ||
    has((key, it) => key === "status" && FAILURE_STATUS.test(String(it)));
}

function isEmpty(value: Json | undefined): boolean {
  return value === null || value === "" ||
    (typeof value === "object" && Object.keys(value).length === 0);
}

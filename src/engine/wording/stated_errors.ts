/** Tells a success that only states an error from data that merely mentions one. */
import { isObject, type Json, jsonIn, type JsonObject } from "../../common/json.ts";
import { show, wordsOf } from "../../common/text.ts";
import { hasStackTrace } from "./crashes.ts";
import { textIn } from "./describe.ts";

const LONGEST_STATEMENT = 2_000;

/** How a statement of failure starts, after any sign such as ❌. */
const OPENING = new RegExp(
  "^(?:(?:[\\w.]+ ){0,3}(?:[\\w.]*(?:error|exception)|failed|failure)(?: -?\\d+| \\([^)]*\\))?\\]?[:!]" +
    "|error\\]|error [-–—] |(?:erreur|fehler|erro|ошибка|错误|錯誤|エラー|오류) ?[:：]|oops\\b" +
    "|error (?:(?:fetch|gett|retriev|connect|execut|call|query)ing|[a-z]+ing(?= [^:]+:)|while|during|in|from|occurred) |an? (?:\\w+ )?error (?:has )?occurred" +
    "|(?:sorry, )?(?:i )?(?:failed to|unable to|could ?n[o']t|can ?n[o']t|can't) " +
    "|something went wrong|traceback \\(most recent|E(?:NOENT|ACCES|PERM|CONN[A-Z]+|NOTFOUND|TIMEDOUT):)",
  "i",
);

/** What no listing of logs is taken to mean: the server's own request was turned away. */
const TURNED_AWAY =
  /^(?:[\w ]{0,20}: )?(?:HTTP )?(?:[45]\d\d:? )?(?:unauthori[sz]ed|forbidden|(?:permission|access) denied|not (?:authenticated|authori[sz]ed|logged in)|authentication (?:failed|required)|internal server error|service unavailable|bad (?:request|gateway)|too many requests|rate limit exceeded)(?:$|[.:!,])/i;

/** One line which says that what is behind the tool cannot be reached, or does not let it in. */
const OUT_OF_ORDER = new RegExp(
  String
    .raw`^(?:\S+ ){0,3}(?:(?:key|token|credentials?|session) (?:is |are |has |was )?(?:missing|required|invalid|expired|not (?:set|configured|provided))|` +
    String
      .raw`connection (?:was )?(?:refused|lost|reset|failed)|(?:request|query|connection|operation) (?:has )?timed out|` +
    String
      .raw`(?:failed with|returned) (?:HTTP |status |code )*[45]\d\d|E(?:CONN[A-Z]+|NOTFOUND|TIMEDOUT))\b|` +
    String
      .raw`^(?:(?:invalid|missing|expired|bad) (?:\w+ )?(?:key|token|credentials)|fetch failed|(?:HTTP )[45]\d\d|[45]\d\d not found)(?:$|[.:!])|^not connected to `,
  "i",
);

/** One short sentence that says no. "No files found" is an empty answer, and is not among them. */
const SHORT_NO =
  /^(?:(?:\S+ ){0,8}(?:not found|does not exist|doesn't exist)(?:$|[.:!]| (?:in|for|with|at) )|no such |(?:invalid|unknown|missing required) (?:\S+ ){0,2}\S+:)/i;

/** A figure with a label, such as "Failed: 2 of 30", or an empty answer. An HTTP status is neither. */
const FIGURE = /^[^:]+: (?![45]\d\d\b)\d+(?:\.\d+)?(?:$|[,%]| of )|^(?:\S+ ){1,3}find any /;

/** Starts as data does: with a count, a time, a title or the mark of a list. */
const DATA =
  /^(?:[Nn]o (?!such)|\d\d? |[-*•] |\d+[.)] |.{0,32}\d\d:\d\d:\d\d|Can(?:not|'t) [A-Z][a-z])/;

/** The line of a log, or of a list of errors. */
const ENTRY = /\d\d:\d\d:\d\d|^\W*(?:error|warn(?:ing)?|info|debug)\b/i;

/** Words in the name of a tool that passes judgement on what it is given. Its no is an answer. */
const JUDGES = /^(?:validat\w+|verify|lint|syntax|compile|exists?|health\w*)$/;
/** What even such a tool says of the call or of its own state, and not of what it judged. */
const ABOUT_THE_CALL =
  /\b(?:argument|parameter|api.?key|credential|failed to|unable to|could not)s?\b|is required|must be an? |ECONN/i;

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
  const judges = wordsOf(tool).some((word) => JUDGES.test(word)) && !ABOUT_THE_CALL.test(text);
  if (isObject(value)) {
    return isErrorEnvelope(value, request, aboutErrors, judges) ? text : undefined;
  }

  const [first = "", ...rest] = text.replace(/^(?![-*•] )[^\p{L}\d"{]+/u, "").replace(/\*\*/g, "")
    .split(
      "\n",
    );
  // An echo of our own words is no statement of the server's.
  if (request.includes(first) || rest.some((line) => ENTRY.test(line))) return undefined;
  if (TURNED_AWAY.test(first)) return text;
  if (aboutErrors || judges || DATA.test(first) || FIGURE.test(first)) return undefined;
  if (rest.length === 0 && OUT_OF_ORDER.test(first)) return text;
  return OPENING.test(first) || (rest.length <= 2 && SHORT_NO.test(first)) ? text : undefined;
}

function isErrorEnvelope(
  value: JsonObject,
  request: string,
  aboutErrors: boolean,
  judges: boolean,
): boolean {
  const members = Object.entries(value).filter(([, member]) => !isEmpty(member));
  const has = (test: (key: string, member: Json | undefined) => boolean): boolean =>
    members.some(([key, member]) => test(key, member));
  const denies = has((key, it) => FAILURE_FLAG.test(key) && it === false);
  const explains = has((key, it) =>
    /^(?:is_?)?error$/i.test(key) && !/^(?:false|0(?:\.\d+)?|none|ok)$/i.test(String(it))
  );
  const data = members.filter(([key, it]) =>
    !ENVELOPE_MEMBER.test(key) && !(key === "result" && FAILURE_STATUS.test(String(it)))
  );
  const turnedAway = has((_, it) => typeof it === "string" && TURNED_AWAY.test(it));
  if (judges && !turnedAway) return false;
  // These two are plain, unless they are fields of a record, such as a job that failed.
  if (denies && explains) {
    return data.filter(([, it]) => typeof it === "string" && !request.includes(it)).length < 2;
  }
  // A lone status is the answer of a tool that is asked for one.
  if (data.length > 0 || members.length === 1 && members[0]![0] === "status") return false;
  if (has((key, it) => FAILURE_FLAG.test(key) && it === true)) return false;
  // GraphQL says so with a list of errors, and no data.
  const listsErrors = value.data === null && has((key) => key === "errors");
  return denies || ((explains || turnedAway || listsErrors) && !aboutErrors) ||
    has((key, it) => /^(?:status|result)$/.test(key) && FAILURE_STATUS.test(String(it)));
}

function isEmpty(value: Json | undefined): boolean {
  return value === null || value === "" ||
    (typeof value === "object" && Object.keys(value).length === 0);
}

/** What the words of a server show about why a call did not succeed. */
import type { JsonObject } from "../common/json.ts";
import { SAMPLE_FILE } from "../common/sample_file.ts";
import { ERROR } from "../protocol/jsonrpc.ts";
import { textIn } from "./answer.ts";
import type { Refusal } from "./call_outcome.ts";

/** Phrases only: an error may quote a tool named ratelimit_status, or the value 'throttled'. */
const SAYS_TOO_OFTEN =
  /\brate[ -]limit(?! must| should)|too many (?:requests|calls)|quota exceeded|(?<![\w'])(?:throttled|rate_?limit(?:ed|_?exceeded))\b/i;

const SAYS_MISSING = /not.?found|no such file|not exist|ENOENT|(?:not|unable to) (?:access|open)/i;
const LONGEST_COMPLAINT = 1_000;

/** What a finding says of a refusal that {@link isRateLimit} knows. */
export const RATE_LIMITED = "the server limits the rate of calls";

/** Whether a call was refused for coming too often, and not for what it holds. */
export function isRateLimit({ code, words }: Refusal): boolean {
  return code !== ERROR.invalidParams && SAYS_TOO_OFTEN.test(words);
}

/** Whether a result without `isError` only says that the file which we made up is not there. */
export function missesSampleFile(result: JsonObject): boolean {
  const text = textIn(result);
  return text.length <= LONGEST_COMPLAINT && text.includes(SAMPLE_FILE) && SAYS_MISSING.test(text);
}

/** Whether a refusal names one of these attributes. An index into a list is no name. */
export function namesAny({ words }: Refusal, attributes: string[]): boolean {
  return attributes.some((name) => !/^\d+$/.test(name) && mentions(words, name));
}

/** Whether text names an attribute. One as short as "a" must be set off like a name. */
function mentions(text: string, name: string): boolean {
  const literal = name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const pattern = name.length > 2
    ? `(?<!\\w)${literal}(?!\\w)`
    : `(?:['"\`./[]|: |\\bat )${literal}(?!\\w| \\w)|(?<!\\w)${literal}(?:['"\`:\\n]| is | must )`;
  return name !== "" && new RegExp(pattern).test(text);
}

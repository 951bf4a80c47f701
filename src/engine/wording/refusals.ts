/** What the words of a server show about why a call did not succeed. */
import type { JsonObject } from "../../common/json.ts";
import { SAMPLE_FILE } from "../../common/sample_file.ts";
import { textIn } from "../checks/answer.ts";
import type { Refusal } from "../checks/call_outcome.ts";

/** Phrases and the names of errors. A bare `rate_limit` is more likely an attribute. */
const SAYS_TOO_OFTEN = new RegExp(
  "rate[ _-]?limit(?:ed|[ _-]?(?:exceeded|reached|error|exception))|\\brate[ -]limit(?! must| should)" +
    "|too many (?:requests|calls)|quota exceeded|(?<![\\w'])throttl(?:ed\\b|ingException)",
  "gi",
);

const SAYS_MISSING = /not.?found|no such file|not exist|ENOENT|(?:not|unable to) (?:access|open)/i;
const LONGEST_COMPLAINT = 1_000;

/** What a finding says of a refusal that {@link isRateLimit} knows. */
export const RATE_LIMITED = "the server limits the rate of calls";

/** Whether words say that a call came too often, and do not just quote a name or value of it. */
export function isRateLimit(words: string, request: string): boolean {
  const letters = (text: string): string => text.toLowerCase().replace(/[ _-]/g, "");
  const phrases = new Set(words.match(SAYS_TOO_OFTEN)?.map(letters));
  return [...phrases].some((phrase) => !letters(request).includes(phrase));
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

/** What the words of a refusal show about its cause. */
import { ERROR } from "../protocol/jsonrpc.ts";
import type { Refusal } from "./call_outcome.ts";

const SAYS_TOO_OFTEN = /\brate.?limit|too many (?:requests|calls)|\bthrottled|quota exceeded/i;

/** What a finding says of a refusal that {@link isRateLimit} knows. */
export const RATE_LIMITED = "the server limits the rate of calls";

/** Whether a call was refused for coming too often, and not for the attributes that it tries. */
export function isRateLimit(refusal: Refusal, attributes: string[]): boolean {
  return refusal.code !== ERROR.invalidParams && SAYS_TOO_OFTEN.test(refusal.words) &&
    !namesAny(refusal, attributes);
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

/** What the words of a refusal show about the key that was sent. */
import type { JsonObject } from "../../common/json.ts";
import { namesAny, saysMissing, saysUnknown } from "./refusals.ts";

const DENIAL =
  /denied|forbidden|unauthori[sz]ed|not (?:allowed|permitted|authori[sz]ed)|permission|\b40[13]\b/i;
const UNFIT =
  /\binvalid (?:\S+ ){0,2}(?:\w*id|key|cursor|token|path|name)\b|\bnot (?:an?|valid|supported)\b|\bunsupported\b|\b(?:is|has|have) no\b|\bno (?:\S+ ){1,3}(?:with|for|named|found|match)|outside|\b404\b/i;

/** Whether a refusal says that the caller may not see a record. */
export function saysDenied(words: string): boolean {
  return DENIAL.test(words);
}

/**
 * Whether a refusal is about one of some keys, by name: there is no such record, or it will not do
 * for this tool. `others` are the names of the call's other attributes.
 */
export function isAboutKey(words: string, keys: JsonObject, others: string[]): boolean {
  // A refusal in any language may quote the key.
  const quoted = new Set(words.match(/(?<=['"`“‘「])\w\w?(?=['"`”’」])/g));
  const quotes = Object.values(keys).map((it) => typeof it === "object" ? "" : String(it))
    .some((value) => value.length > 2 ? words.includes(value) : quoted.has(value));
  if (quotes || namesAny(words, Object.keys(keys))) return true;
  return saysUnknown(words) || saysMissing(words) ||
    (UNFIT.test(words) && !namesAny(words, others));
}

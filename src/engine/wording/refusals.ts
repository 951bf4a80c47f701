/** What the words of a server show about why a call did not succeed. */
import type { JsonObject } from "../../common/json.ts";
import { SAMPLE_FILE } from "../../common/sample_file.ts";
import { textIn } from "./describe.ts";

const SAYS_MISSING = /not.?found|no such file|not exist|ENOENT|(?:not|unable to) (?:access|open)/i;
const SAYS_UNKNOWN = /unknown|not found|no such|does not exist|not registered|unrecogni[sz]ed/i;
const CLIENT_FEATURE = /elicit|sampling|\broots\b/i;
const LACKS =
  /(?:\b(?:not?|without|lacks?|missing|requires?|needs?)|n't)\b.{0,80}(?:support|capab)/i;
const OF_CLIENT =
  /\bclient|capab|elicit|(?:sampling|roots) (?:is |are )?not supported(?! for| on| with| by)/i;
const LONGEST_COMPLAINT = 1_000;

/** Whether a result without `isError` only says that the file which we made up is not there. */
export function missesSampleFile(result: JsonObject): boolean {
  const text = textIn(result);
  return text.length <= LONGEST_COMPLAINT && text.includes(SAMPLE_FILE) && SAYS_MISSING.test(text);
}

/** Whether a refusal says that something is not there. */
export function saysMissing(words: string): boolean {
  return SAYS_MISSING.test(words);
}

/** Whether a refusal says that two of these attributes do not go together. */
export function saysExclusive(words: string, attributes: string[]): boolean {
  return /\b(?:both|together|combined?|exclusive|either|only one|simultaneous)/i.test(words) &&
    attributes.filter((name) => mentions(words, name)).length > 1;
}

/** Whether a refusal says that something is unknown. */
export function saysUnknown(words: string): boolean {
  return SAYS_UNKNOWN.test(words);
}

/** Whether a refusal says that the client lacks a capability. The legacy era has no code for it. */
export function saysClientLacks(words: string): boolean {
  return [CLIENT_FEATURE, LACKS, OF_CLIENT].every((it) => it.test(words));
}

/** Whether a refusal is about the client's roots. */
export function speaksOfRoots(words: string): boolean {
  return /\broots\b|\bno root\b|client declines/i.test(words);
}

/** Whether a refusal is about the text that a model gave, or should have given. */
export function speaksOfSample(words: string): boolean {
  return /sampl|\b(?:model|llm|json)\b|pars(?:e|ing)|expecting value/i.test(words);
}

/** Whether a refusal names one of these attributes. An index into a list is no name. */
export function namesAny(words: string, attributes: string[]): boolean {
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

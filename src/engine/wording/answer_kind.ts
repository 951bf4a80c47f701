import { digest } from "../../common/digest.ts";

const MOST_WORDS = 20;
const PART_OF_A_DATE =
  /^(?:mon|tue|wed|thu|fri|sat|sun|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|am|pm)$/;

/**
 * What stays the same when a server gives one kind of answer twice: its words without ids, times,
 * paths and whatever it quotes of the request. It is a digest, so that it can hold no data.
 */
export function answerKind(words: string, request = ""): string {
  const tokensOf = (text: string): string[] =>
    text.toLowerCase().match(/[\p{L}\d_/\\-]+(?:[.:+@][\p{L}\d_/\\-]+)*/gu) ?? [];
  const values = request.slice(request.indexOf('"params"')).replace(/"[^"]*"\s*:/g, "");
  const quoted = new Set(tokensOf(values));
  const kept = tokensOf(words)
    .filter((it) => !/[\d/\\@]/.test(it) && !PART_OF_A_DATE.test(it) && !quoted.has(it));
  const code = /^-\d+(?= )/.exec(words)?.[0];
  return digest([code, ...kept.slice(0, MOST_WORDS)].join(" ")).slice(0, 8);
}

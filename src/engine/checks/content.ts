/** What keeps to the protocol, and still breaks a client, misleads a model or leaks. */
import { isLargeInteger } from "../../common/exact_json.ts";
import { asObject, asString, isObject, type Json, type JsonObject } from "../../common/json.ts";
import { show, wordsOf } from "../../common/text.ts";
import { replyIn } from "../../protocol/exchange.ts";
import { blocksOf, jsonOf, textsOf } from "../data/value.ts";
import type { ResultRules, Subject } from "../model/expectation.ts";
import type { Facts } from "../model/facts.ts";
import { type Finding, warn } from "../model/finding.ts";
import { exactResultOf, resultOf, type Round } from "../model/transcript.ts";
import { hasStackTrace } from "../wording/crashes.ts";
import { statedError } from "../wording/stated_errors.ts";
import { serverWords } from "./answer.ts";
import { judgeMediaType } from "./media.ts";
import { judgeStructured } from "./results.ts";

/** Past this, Claude Code hands a model a file in place of the result. */
const MOST_CHARACTERS = 50_000;
const LEAVES_COMPARED = 40;

/** What a case knows of its tool, beyond the transcript. */
export interface ContentContext extends ResultRules {
  subject: Subject;
  outputSchema?: Json;
  /** The call is the tool's simplest, so that its size is the server's own choice. */
  control?: boolean;
}

/** Judges what the last round of a call says. Each finding is given once for its subject. */
export function judgeContent(round: Round, context: ContentContext, facts: Facts): Finding[] {
  const result = resultOf(round) ?? {};
  const findings = [
    leakedCredential(round, facts),
    stackTrace(round, result, context.subject),
    ...blocksOf(result).map(judgeMediaType),
    ...context.subject.kind !== "tool"
      ? []
      : result.isError === true
      ? [structuredError(result, context, facts)]
      : [
        context.control ? oversized(result, context.mostCharacters) : undefined,
        textCopy(result),
        brokenFormat(result, context),
        notANumber(result),
        roundedId(round),
      ],
  ];
  return findings.flatMap((it) =>
    it
      ? {
        ...it,
        once: "subject",
        verdict: context.failing?.includes(it.check) ? "fail" : it.verdict,
      }
      : []
  );
}

function leakedCredential({ sent, got }: Round, facts: Facts): Finding | undefined {
  if (!facts.holdsCredential(got.replyText ?? "", sent.body)) return undefined;
  return warn(
    "result.credential",
    "the answer holds one of this run's credentials, which a model would see",
  );
}

/** A tracker's data may be stack traces, so only a failure's are the server's own. */
function stackTrace(round: Round, result: JsonObject, { name }: Subject): Finding | undefined {
  if (!hasStackTrace(round.got.replyText ?? "")) return undefined;
  const words = serverWords(round.got) ?? statedError(result, name, round.sent.body);
  if (words === undefined || !replyIn(round.got, round.sent.id)) return undefined;
  return warn(
    "result.stack-trace",
    "the error holds a stack trace, which belongs in the server's log",
    { server: words },
  );
}

function structuredError(
  result: JsonObject,
  { outputSchema }: ContentContext,
  facts: Facts,
): Finding | undefined {
  if (outputSchema === undefined || (result.structuredContent ?? null) === null) return undefined;
  const broken = judgeStructured(result, outputSchema, facts).find((it) => it.verdict === "fail");
  const message =
    "the error's structuredContent breaks outputSchema, so the official TypeScript client throws; leave it out";
  return broken && warn("result.error-structured", message, { expected: broken.expected });
}

function oversized(result: JsonObject, most = MOST_CHARACTERS): Finding | undefined {
  const length = textsOf(result).reduce((sum, text) => sum + text.length, 0);
  if (length <= most) return undefined;
  return warn(
    "result.size",
    "the simplest call gives more text than a host shows a model; page or limit it",
    {
      expected: `at most ${most} characters`,
      actual: String(length),
    },
  );
}

/** The text need not be the same JSON, but must tell at least half of what that does. */
function textCopy({ structuredContent, content }: JsonObject): Finding | undefined {
  const marks: string[] = [];
  for (const [, leaf] of leavesOf(structuredContent)) {
    // Escapes and number formats vary, but the first run of ASCII stays.
    const mark = typeof leaf === "boolean"
      ? undefined
      : /[a-z\d]{1,24}/i.exec(String(leaf ?? ""))?.[0];
    if (mark && marks.push(mark.toLowerCase()) === LEAVES_COMPARED) break;
  }
  if (marks.length === 0 || !Array.isArray(content)) return undefined;
  const told = content.map((block) => asString(asObject(block).text) ?? show(block)).join()
    .toLowerCase();
  if (marks.filter((mark) => told.includes(mark)).length * 2 >= marks.length) return undefined;
  return warn(
    "result.text-copy",
    "the text does not carry structuredContent, which many hosts do not show a model",
  );
}

function brokenFormat(
  { structuredContent }: JsonObject,
  { formats = [] }: ResultRules,
): Finding | undefined {
  for (const { path, format, pattern } of formats) {
    const fits = new RegExp(pattern, "i");
    if (valuesAt(structuredContent, path).every((it) => typeof it !== "string" || fits.test(it))) {
      continue;
    }
    const message = `structuredContent/${
      path.join("/")
    } breaks its format, so the official TypeScript client throws`;
    return warn("result.format", message, {
      expected: format === "date-time" ? "date-time, with a zone" : format,
    });
  }
  return undefined;
}

function notANumber(result: JsonObject): Finding | undefined {
  const bare = /([:,[]\s*)-?(?:NaN|Infinity)(?=\s*[,\]}])/g;
  const isBroken = (text: string): boolean =>
    /NaN|Infinity/.test(text) && jsonOf(text) === undefined &&
    jsonOf(text.replace(bare, "$1null")) !== undefined;
  if (!textsOf(result).some(isBroken)) return undefined;
  return warn(
    "result.json-text",
    "the text looks like JSON, but holds NaN or Infinity, which no parser of JSON takes",
  );
}

function roundedId(round: Round): Finding | undefined {
  if (!/\d{16}/.test(round.got.replyText ?? "")) return undefined;
  const result = exactResultOf(round) ?? {};
  const values = [
    result.structuredContent ?? null,
    ...textsOf(result).map((it) => jsonOf(it) ?? null),
  ];
  for (const [key, leaf] of leavesOf(values)) {
    if (!isLargeInteger(leaf) || !/^(?:ids?|key|pk)$/.test(wordsOf(key).pop() ?? "")) continue;
    return warn(
      "result.large-id",
      `'${key}' is an integer beyond 2^53, which JavaScript rounds; send it as text`,
    );
  }
  return undefined;
}

/** Each plain value within a value, under the nearest key. */
function* leavesOf(value: Json | undefined, key = ""): Generator<[string, Json | undefined]> {
  if (Array.isArray(value)) { for (const item of value) yield* leavesOf(item, key); }
  else if (!isObject(value) || isLargeInteger(value)) yield [key, value];
  else for (const [name, member] of Object.entries(value)) yield* leavesOf(member, name);
}

function valuesAt(value: Json | undefined, [step, ...rest]: string[]): (Json | undefined)[] {
  if (step === undefined) return [value];
  const inner = Array.isArray(value) ? (step === "*" ? value : []) : [asObject(value)[step]];
  return inner.flatMap((it) => valuesAt(it, rest));
}

/** Judges the methods that a capability promises. */
import { asArray, asObject, asString } from "../../common/json.ts";
import { show } from "../../common/text.ts";
import type { Era } from "../../protocol/era.ts";
import { ERROR } from "../../protocol/jsonrpc.ts";
import type { CheckId } from "../model/catalog.ts";
import type { Facts } from "../model/facts.ts";
import { fail, type Finding, pass, skip, warn } from "../model/finding.ts";
import { messageIn, resultOf, type Round } from "../model/transcript.ts";
import { obstacleIn, readAnswer, serverWords } from "./answer.ts";
import { judgeResult } from "./results.ts";
import { brokeDown } from "./undeclared.ts";

const APP_TYPE = /^text\/html\s*;\s*profile="?mcp-app"?\s*(?:;|$)/i;

/** Judges a method that the server has declared, and that has an empty result. */
export function judgeDeclared(check: CheckId, round: Round, era: Era): Finding[] {
  const { findings, result, error } = readAnswer(round, era);
  if (!error) return result ? [...findings, pass(check)] : findings;
  const { method } = messageIn(round.sent.body);
  const details = { server: serverWords(round.got) };
  // A server need not offer updates of every resource.
  const finding = method === "resources/subscribe" && error.code !== ERROR.methodNotFound
    ? skip(check, "not-applicable", "the server has no updates of this resource", details)
    : fail(check, `the server declares the capability, but refuses ${method}`, details);
  return [...findings, finding];
}

/** Judges the completions of one argument. */
export function judgeCompletion(round: Round, era: Era): Finding[] {
  const check = "completion.answer";
  const { findings, result, error } = readAnswer(round, era);
  if (result) return [...findings, ...judgeResult("completion/complete", result, era), pass(check)];
  if (!error) return findings;
  const server = serverWords(round.got);
  // A server may offer completions for some arguments only.
  const finding = error.code === ERROR.invalidParams
    ? skip(check, "not-applicable", "the server does not complete this argument", { server })
    : warn(check, "the server declares completions, but refuses to give any", { server });
  return [...findings, finding];
}

/** Judges a completion that the contract does not declare. How it is refused does not matter. */
export function judgeUndeclaredCompletion(
  round: Round,
  { capabilities, breaksOnUnknownMethod }: Facts,
): Finding {
  const check = "completion.declared";
  if (brokeDown(round.got)) {
    return breaksOnUnknownMethod
      ? skip(check, "already-reported", "the server breaks down on a method that it lacks")
      : obstacleIn(round.got)!;
  }
  const values = asArray(asObject(resultOf(round)?.completion).values);
  if (values.length === 0 || capabilities?.completions) return pass(check);
  return warn(check, "the server gives completions, which no client will ask for", {
    expected: '"completions" among its capabilities',
  });
}

/** Judges the read of the resource that a tool names as its MCP App. */
export function judgeApp(round: Round, era: Era): Finding[] {
  const check = "apps.resource";
  const { uri } = asObject(messageIn(round.sent.body).params);
  if (!String(uri).startsWith("ui://")) {
    return [fail(check, "the URI of a UI resource must start with ui://", { actual: show(uri) })];
  }
  const { findings, result, error } = readAnswer(round, era);
  if (!result && !error) return findings;
  const [first] = asArray(result?.contents);
  const { mimeType, text } = asObject(first);
  const finding = !first
    ? fail(check, "the tool's UI resource cannot be read", { server: serverWords(round.got) })
    : !APP_TYPE.test(asString(mimeType) ?? "")
    ? fail(check, "the UI resource has the wrong MIME type", {
      expected: "text/html;profile=mcp-app",
      actual: show(mimeType),
    })
    // Browsers show a fragment too.
    : /<!doctype html|<html/i.test(asString(text) ?? startOfBlob(asObject(first).blob))
    ? pass(check)
    : warn(check, "the UI resource is not an HTML document");
  return [...findings, finding];
}

function startOfBlob(blob: unknown): string {
  const digits = (asString(blob) ?? "").slice(0, 8192).replace(/[^A-Za-z\d+/]/g, "");
  return atob(digits.slice(0, digits.length - digits.length % 4));
}

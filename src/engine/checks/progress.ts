import { asObject, isObject, type Json } from "../../common/json.ts";
import { show } from "../../common/text.ts";
import { isReply } from "../../protocol/jsonrpc.ts";
import { metaOf, NOTIFICATION } from "../../protocol/notifications.ts";
import { isOurToken, outlivesRequest } from "../../protocol/progress_token.ts";
import { fail, type Finding } from "../model/finding.ts";
import { messageIn, type Round } from "../model/transcript.ts";

/** Judges the progress that came with a request, and that which came outside any. */
export function judgeProgress({ sent, got }: Round): Finding[] {
  const findings: Finding[] = [];
  let own = metaOf(messageIn(sent.body)).progressToken;
  let last: Json | undefined;
  const judge = (message: Json, inCall: boolean): void => {
    if (isReply(message) && inCall) own = undefined;
    if (!isObject(message) || message.method !== NOTIFICATION.progress) return;
    const { progressToken: token, progress } = asObject(message.params);
    if (!inCall || token === undefined || token !== own) {
      return void findings.push(...misused(token));
    }
    if (typeof progress !== "number" || (last !== undefined && progress <= Number(last))) {
      findings.push(fail("progress.order", "progress does not rise", {
        expected: last === undefined ? "a number" : `more than ${show(last)}`,
        actual: show(progress),
        once: "subject",
      }));
    }
    last = progress;
  };
  got.outside?.forEach((message) => judge(message, false));
  got.messages.forEach((message) => judge(message, true));
  return findings;
}

/** Judges a token that is not that of a request in flight. */
export function misused(token: Json | undefined): Finding[] {
  if (isOurToken(token) && outlivesRequest(token)) return [];
  const message = isOurToken(token)
    ? "progress comes after the response, or with another request, so clients report an error"
    : "progress comes for a token that the client did not give, so clients report an error";
  return [fail("progress.token", message, { actual: show(token) })];
}

/** The stream that a legacy server offers on GET, and the resumption of streams. */
import { asObject } from "../../common/json.ts";
import { show } from "../../common/text.ts";
import { type Exchange, mediaTypeOf } from "../../protocol/exchange.ts";
import { isReply } from "../../protocol/jsonrpc.ts";
import { NOTIFICATION } from "../../protocol/notifications.ts";
import { judgeMessage } from "../checks/notifications.ts";
import { misused } from "../checks/progress.ts";
import { isOurToken } from "../../protocol/progress_token.ts";
import type { Task } from "../conversation/task.ts";
import { fail, type Finding, firstOfEachCheck, pass, skip, warn } from "../model/finding.ts";
import { lastRound, type Round } from "../model/transcript.ts";
import { unanswered } from "../procedures/cancellation.ts";
import type { Procedure } from "../run/run_state.ts";

interface Evidence {
  /** All that the session's GET stream has brought since it was opened. */
  standing: Exchange;
  /** The case's request once more, on a stream of its own. */
  second: Round;
  /** What resuming the stream of the case's own request brings, if its events have ids. */
  resumed?: Exchange;
}

/** Looks back on the GET stream, and resumes the first of two streams that have ended. */
export const getStream: Procedure<{ kind: "get-stream" }, Evidence | undefined> = {
  *gather({ transcript }, { talk }): Task<Evidence | undefined> {
    const { sent, got } = lastRound(transcript);
    if (got.broken !== undefined) return undefined;
    const second = yield* talk.deliver(talk.renewed(sent));
    const get = { body: "", httpMethod: "GET", headers: sent.headers } as const;
    const standing = yield { send: get };
    const [id] = got.eventIds ?? [];
    // An id that is not plain ASCII cannot be sent back in a header.
    if (!id || !/^[ -~]+$/.test(id) || standing.http?.status === 405) return { standing, second };
    const resumed = yield { send: { ...get, headers: { ...get.headers, "Last-Event-ID": id } } };
    return { standing, second, resumed };
  },
  judge({ transcript }, facts, evidence): Finding[] {
    const first = lastRound(transcript);
    if (!evidence) return [unanswered(first, "stream.get")];
    const { standing, second, resumed } = evidence;
    const findings = [judgeStanding(standing)];
    for (const message of standing.messages) {
      const { method, params } = asObject(message);
      const { progressToken: token } = asObject(params);
      findings.push(...judgeMessage(message, first, facts, false));
      // This stream and that of a call are in no order, so only the token itself can be judged.
      if (method === NOTIFICATION.progress && !isOurToken(token)) findings.push(...misused(token));
    }
    const ids = [first.got, second.got, standing].flatMap(({ eventIds = [] }) => eventIds);
    const repeated = ids.find((id, at) => ids.indexOf(id) < at);
    if (repeated !== undefined) {
      const message = "two events of a session have one id, so a stream cannot be resumed";
      findings.push(warn("stream.event-id", message, { actual: show(repeated) }));
    } else if (resumed?.messages.some((it) => isReply(it) && it.id !== first.sent.id)) {
      findings.push(fail("stream.resume", "resuming one stream replays the reply of another"));
    } else if (resumed?.http?.status === 200) findings.push(pass("stream.resume"));
    return firstOfEachCheck(findings);
  },
};

function judgeStanding(stream: Exchange): Finding {
  const check = "stream.get";
  const { http, messages, broadcast } = stream;
  if (!http) return skip(check, "proves-nothing", "the server has not answered the GET yet");
  if (http.status === 405) return pass(check);
  const type = mediaTypeOf(stream);
  if (http.status !== 200 || type !== "text/event-stream") {
    // Clients report the refusal, and go on without the stream.
    const verdict = http.status >= 400 && http.status < 500 ? warn : fail;
    return verdict(check, "GET gets neither an event stream nor 405", {
      actual: `HTTP ${http.status}${type && ` with ${type}`}`,
    });
  }
  if (messages.some((it) => isReply(it) && ("result" in it || "error" in it))) {
    return fail(check, "a response comes on the GET stream");
  }
  if (!broadcast) return pass(check);
  return fail(check, "one message comes both on the GET stream and on that of a call", {
    actual: broadcast,
  });
}

/** Servers whose open streams are wrong, or right. Only `test` can tell. */
import { asObject, type Json, type JsonObject } from "../../../src/common/json.ts";
import { among, closedStream, declares, LOGS, notice, openStream, progress } from "./notices.ts";
import {
  fails,
  type Fault,
  LEGACY,
  MODERN,
  ONCE,
  type Scenario,
  scenario,
  warns,
} from "./scenario.ts";
import type { Around, Call, Reply } from "./server.ts";
import { anyAnswer, event, raw, stream, success } from "./twists.ts";

const CHANGING = declares({ tools: { listChanged: true }, resources: { subscribe: true } });
const isGet = ({ httpMethod }: Call) => httpMethod === "GET";

function onGet(...messages: Json[]): Around {
  return (call, next) => isGet(call) ? openStream(messages.map(event).join("")) : next();
}

/** Reports the progress of a call on the GET stream, and perhaps on its own too. */
function progressOnGet(alsoOnItsOwn: boolean): Around {
  const streams = new Map<string | null, ReturnType<typeof openStream>>();
  const echo = success("tools/call", "get_echo");
  const onBoth = among(echo, (call) => {
    const messages = progress(call, 1);
    streams.get(call.headers.get("Mcp-Session-Id"))?.write(messages.map(event).join(""));
    return alsoOnItsOwn ? messages : [];
  });
  return (call, next) => {
    if (!isGet(call)) return onBoth(call, next);
    const opened = openStream();
    streams.set(call.headers.get("Mcp-Session-Id"), opened);
    return opened;
  };
}

/** Gives each reply a stream that starts with an id. A GET replays that stream, or all since. */
function resumable(replays: "its own" | "all"): Around {
  const replies: Json[] = [];
  const streaming = stream(anyAnswer, (it) => {
    const at = replies.push(JSON.parse(it)) - 1;
    return `id: ${at}-0\ndata:\n\nid: ${at}-1\n${event(it)}`;
  });
  return (call, next) => {
    if (!isGet(call)) return streaming(call, next);
    const at = parseInt(call.headers.get("Last-Event-ID") ?? "");
    if (Number.isNaN(at)) return openStream();
    return closedStream(replies.slice(at, replays === "all" ? undefined : at + 1));
  };
}

type Say = (method: string, params?: JsonObject) => JsonObject;

/** Answers a subscription. `say` makes a notification that carries its id. */
function listening(how: (say: Say, asked: JsonObject, id: Json) => Json[], ends = false): Around {
  return ({ message: { method, id = null }, params }, next): Reply | Promise<Reply> => {
    if (method !== "subscriptions/listen") return next();
    const _meta = { "io.modelcontextprotocol/subscriptionId": id };
    const messages = how(
      (name, more) => notice(name, { _meta, ...more }),
      asObject(params.notifications),
      id,
    );
    return ends ? closedStream(messages) : openStream(messages.map(event).join(""));
  };
}

const ACK = "subscriptions/acknowledged";

const LEGACY_ERA: Fault[] = [
  fails("stream.get", "GET gets a web page", raw(isGet, 200, "text/html", "<p>Hello</p>")),
  warns("stream.get", "GET gets 404", raw(isGet, 404, "text/plain", "Cannot GET")),
  fails(
    "stream.get",
    "a response comes on the GET stream",
    onGet({ jsonrpc: "2.0", id: 1, result: {} }),
  ),
  fails("stream.get", "progress comes on two streams", progressOnGet(true)),
  fails(
    "progress.token",
    "the GET stream has progress for a token of the server's own",
    onGet(notice("progress", { progressToken: 1, progress: 1 })),
  ),
  warns(
    "stream.event-id",
    "every stream starts at event 1",
    stream(anyAnswer, (it) => `id: 1\n${event(it)}`),
  ),
  fails("stream.resume", "resuming replays every stream", resumable("all")),
];

const MODERN_ERA: Fault[] = [
  fails("subscription.listen", "changes are declared without subscriptions/listen", CHANGING),
  fails(
    "subscription.listen",
    "a change comes before the acknowledgement",
    CHANGING,
    listening((say) => [say("tools/list_changed"), say(ACK)]),
  ),
  fails(
    "subscription.listen",
    "a change lacks the subscription's id",
    CHANGING,
    listening((say) => [say(ACK), notice("tools/list_changed")]),
  ),
  fails(
    "subscription.listen",
    "a subscription ignores its filter",
    CHANGING,
    listening((say) => [say(ACK), say("tools/list_changed")]),
  ),
  fails(
    "subscription.listen",
    "a log comes on a subscription",
    CHANGING,
    ...LOGS,
    listening((say) => [say(ACK), say("message", { level: "info", data: "Hi" })]),
  ),
  warns(
    "subscription.listen",
    "a subscription ends without a word",
    CHANGING,
    listening((say) => [say(ACK)], true),
  ),
];

/** Faults of the GET stream, of resumption and of subscriptions. */
export const STREAM_FAULTS: Fault[] = [
  ...LEGACY_ERA.map((fault) => ({ ...fault, ...LEGACY, ...ONCE })),
  ...MODERN_ERA.map((fault) => ({ ...fault, ...MODERN, ...ONCE })),
];

/** Streams that are right. */
export const STREAM_VARIATIONS: Scenario[] = [
  scenario("progress comes only on the GET stream", progressOnGet(false), LEGACY),
  scenario("its streams can be resumed", resumable("its own"), LEGACY),
  scenario(
    "it announces what was asked for",
    CHANGING,
    MODERN,
    listening((say, asked) => [
      say(ACK, { notifications: asked }),
      ...asked.toolsListChanged
        ? [say("tools/list_changed"), say("resources/updated", { uri: "test://logo" })]
        : [],
    ]),
  ),
  scenario(
    "it ends a subscription with a cancellation",
    CHANGING,
    MODERN,
    listening((say, _, id) => [say(ACK), notice("cancelled", { requestId: id })], true),
  ),
  scenario(
    "it ends a subscription with a result",
    CHANGING,
    MODERN,
    listening(
      (say, _, id) => [say(ACK), { jsonrpc: "2.0", id, result: { resultType: "complete" } }],
      true,
    ),
  ),
];

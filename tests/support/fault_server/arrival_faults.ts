/** Servers that are wrong, or right, in what they send besides a plain reply. */
import {
  among,
  declares,
  lacking,
  log,
  LOGS,
  notice,
  opening,
  progress,
  takesResponses,
} from "./notices.ts";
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
import { change, edit, refuse, succeed, success } from "./twists.ts";

const FROM_THE_START = { fromTheStart: true };
const KEY = "k3y-0f-th1s-run-9876543210";
const media = success("tools/call", "get_media");
const echo = success("tools/call", "get_echo");
const TRACE = "00-0af7651916cd43dd8448eb211c80319c-00f067aa0ba902b7-01";
const withMeta = (key: string, value: string) => edit(media, { "result._meta": { [key]: value } });
const saying = (text: string) => edit(media, { "result.content.text.text": text });
const promptImage = (mimeType: string) =>
  edit(success("prompts/get"), {
    "result.messages.+": { role: "user", content: { type: "image", data: "AAAA", mimeType } },
  });

const inLatin1 = change(media, ({ body }) => ({
  body: new Blob([Uint8Array.from(JSON.stringify(body), (it) => it.charCodeAt(0))]),
}));

/** Faults in notifications, and in the conventions of results. */
export const ARRIVAL_FAULTS: Fault[] = [
  fails("transport.utf8", "a result is in Latin-1", inLatin1, saying("Café"), ONCE),
  fails(
    "rpc.message",
    "a method is a number",
    among(echo, () => [{ jsonrpc: "2.0", method: 7 }]),
    ONCE,
  ),
  fails("rpc.message", "an event holds an array", among(echo, () => [[1, 2]]), ONCE),
  fails(
    "rpc.message",
    "a request has the id null",
    among(echo, () => [{ jsonrpc: "2.0", id: null, method: "ping" }]),
    LEGACY,
    ONCE,
  ),
  warns("meta.key", "a key of _meta starts with an underscore", withMeta("_mine", "x"), ONCE),
  fails(
    "meta.trace",
    "traceparent is a UUID",
    withMeta("traceparent", crypto.randomUUID()),
    MODERN,
    ONCE,
  ),
  fails(
    "rpc.error-code",
    "an unknown prompt is -32022",
    refuse(
      ({ message }, { body }) =>
        message.method === "prompts/get" && /Unknown prompt/.test(JSON.stringify(body)),
      -32022,
    ),
    MODERN,
    { also: ["call.rejection-code"] },
  ),
  warns("result.uri", "a URI has braces", {
    publish: { "resources.+": { uri: "test://note?q={{baseUrl}}", name: "note" } },
  }, ONCE),
  fails("result.shape", "a prompt's image is of type png", promptImage("png")),
  fails(
    "result.shape",
    "an extension's id has no prefix",
    edit(opening, { "result.capabilities.extensions": { ui: {} } }),
    MODERN,
    FROM_THE_START,
  ),
  fails(
    "progress.token",
    "progress has a token of the server's own",
    among(echo, () => [notice("progress", { progressToken: "job-1", progress: 1 })]),
    ONCE,
  ),
  fails("progress.order", "progress stands still", among(echo, (it) => progress(it, 99, 99)), ONCE),
  fails(
    "progress.token",
    "progress follows the response",
    among(echo, () => [], (it) => progress(it, 1)),
    ONCE,
  ),
  fails(
    "cancellation.sent",
    "the server cancels the client's request",
    among(echo, ({ message }) => [notice("cancelled", { requestId: message.id })]),
    ONCE,
  ),
  warns("log.declared", "it logs without declaring it", among(echo, log), ONCE),
  fails(
    "log.message",
    "a log has an unknown level",
    among(echo, (it) => log(it, { level: "warn" })),
    ...LOGS,
    FROM_THE_START,
    ONCE,
  ),
  fails(
    "log.message",
    "a log has no data",
    among(echo, (it) => log(it, { data: undefined })),
    ...LOGS,
    FROM_THE_START,
    ONCE,
  ),
  warns(
    "log.unasked",
    "it logs without a logLevel",
    among(echo, (it) => log({ ...it, era: "legacy" })),
    ...LOGS,
    FROM_THE_START,
    MODERN,
    ONCE,
  ),
  fails(
    "log.level",
    "logging is declared without logging/setLevel",
    declares({ logging: {} }),
    FROM_THE_START,
    LEGACY,
    ONCE,
  ),
  warns(
    "subscription.unasked",
    "it announces a change that it does not declare",
    among(echo, () => [notice("tools/list_changed")]),
    LEGACY,
    ONCE,
  ),
  warns(
    "subscription.unasked",
    "it announces a change on a call's stream",
    among(echo, () => [notice("tools/list_changed")]),
    MODERN,
    ONCE,
  ),
];

/** A fault that needs a credential, which `generate` does not put into the files. */
export const LOGGED_CREDENTIAL: Fault = fails(
  "log.credential",
  "a log holds the API key",
  among(echo, (it) => log(it, { data: `Calling with ${it.headers.get("X-Api-Key")}` })),
  ...LOGS,
  { flags: ["--header", `X-Api-Key: ${KEY}`] },
  ONCE,
);

/** The same things, done right. */
export const ARRIVAL_VARIATIONS: Scenario[] = [
  scenario(
    "it reports progress, logs, and keeps every convention",
    among(echo, (it) => [...progress(it, 0, 0.5, 7), ...log(it, { data: null, logger: "echo" })]),
    ...LOGS,
    edit(media, {
      "result._meta": {
        "com.example/a-b_c.d": 1,
        "com.example/": 1,
        traceparent: TRACE,
        tracestate: "a=1, b@c=2",
        baggage: "user=a%20b;p,n=",
      },
    }),
    saying("A real replacement character: \ufffd"),
    promptImage("image/svg+xml; charset=utf-8"),
    declares({ extensions: { "com.example/ui": {} } }),
    FROM_THE_START,
    MODERN,
  ),
  scenario(
    "it logs, announces a declared change, and cancels a request of its own",
    among(echo, (it) => [
      ...log(it),
      notice("tools/list_changed"),
      { jsonrpc: "2.0", id: `ping-${it.message.id}`, method: "ping" },
      notice("cancelled", { requestId: `ping-${it.message.id}` }),
      ...progress(it, 1),
    ]),
    ...LOGS,
    declares({ tools: { listChanged: true }, resources: { subscribe: true } }),
    succeed(lacking("resources/"), {}),
    takesResponses,
    FROM_THE_START,
    LEGACY,
  ),
];

/** Answers that are malformed, in the envelope or in the result. */
import { asObject } from "../../../src/common/json.ts";
import type { Edits } from "./edits.ts";
import { fails, type Fault, LEGACY, MODERN, ONCE, warns } from "./scenario.ts";
import {
  anyAnswer,
  badArguments,
  change,
  edit,
  event,
  header,
  laterPage,
  paginate,
  raw,
  refusal,
  refuse,
  status,
  stream,
  succeed,
  success,
  type When,
} from "./twists.ts";

const media = success("tools/call", "get_media");
const echo = success("tools/call", "get_echo");
const logo = success("resources/read", "test://logo");
const room = success("resources/read", "test://rooms/");
const prompt = success("prompts/get");
const noTool = refusal("Unknown tool");
const noResource = refusal("Resource not found");
const loud: When = (call, reply) =>
  echo(call, reply) && asObject(call.params.arguments).mode === "loud";
const AUDIO = { type: "audio", data: "AAAA", mimeType: "audio/wav" };
const NOTIFICATION = { jsonrpc: "2.0", method: "notifications/tools/list_changed" };

function misshapen(name: string, when: When, path: string, value?: Edits[string]): Fault {
  return fails("result.shape", name, edit(when, { [`result.${path}`]: value }), ONCE);
}

function offSchema(name: string, path: string, value?: Edits[string]): Fault {
  const edits = { [`result.structuredContent.${path}`]: value };
  return fails("result.output-schema", `structuredContent ${name}`, edit(echo, edits));
}

/** Faults of the HTTP answer and of the JSON-RPC envelope. */
export const ENVELOPE_FAULTS: Fault[] = [
  fails("rpc.id", "the id is another", edit(media, { id: 987654 }), ONCE),
  fails("rpc.id", "the id is missing", edit(media, { id: undefined }), ONCE),
  fails(
    "rpc.id",
    "the id changes its type",
    change(media, ({ body }, { message: { id } }) => ({
      body: { ...asObject(body), id: typeof id === "number" ? String(id) : 0 },
    })),
    ONCE,
  ),
  fails("rpc.id", "the id of an error is null", edit(noTool, { id: null }), ONCE),
  fails("rpc.version", "jsonrpc is missing", edit(media, { jsonrpc: undefined }), ONCE),
  fails("rpc.version", "jsonrpc is a number", edit(media, { jsonrpc: 2 }), ONCE),
  fails("rpc.outcome", "a result comes with error: null", edit(media, { error: null }), ONCE),
  fails("rpc.outcome", "an error comes with a result", edit(noTool, { result: {} }), ONCE),
  fails("rpc.outcome", "there is no result and no error", edit(media, { result: undefined }), ONCE),
  fails("rpc.error-shape", "an error code is text", edit(noTool, { "error.code": "-32602" }), ONCE),
  fails(
    "rpc.error-shape",
    "an error has no message",
    edit(noTool, { "error.message": undefined }),
    ONCE,
  ),
  fails("rpc.error-shape", "an error is only text", edit(noTool, { error: "No such tool" }), ONCE),
  fails("rpc.error-code", "a retired error code is used", refuse(noResource, -32002), MODERN, ONCE),
  fails("rpc.error-code", "a reserved error code is used", refuse(noTool, -32077), MODERN, ONCE),
  fails(
    "http.content-type",
    "JSON is sent as text",
    header(media, "Content-Type", "text/plain"),
    ONCE,
  ),
  fails("http.status", "a result is sent with 400", status(media, 400), ONCE),
  fails("rpc.response", "the body is empty", raw(media, 200, "application/json", ""), ONCE),
  fails(
    "rpc.response",
    "the JSON is cut short",
    raw(media, 200, "application/json", '{"id":'),
    ONCE,
  ),
  fails(
    "rpc.response",
    "a stream ends without a response",
    stream(media, () => event(NOTIFICATION)),
    ONCE,
  ),
  fails(
    "rpc.response",
    "a response comes in a batch, which its revision forbids",
    stream(media, (it) => event(`[${it}]`)),
    ONCE,
  ),
  warns(
    "http.sse-data",
    "an event is not JSON",
    stream(media, (it) => event("working") + event(it)),
    ONCE,
  ),
  fails(
    "rpc.server-request",
    "the server sends a request of its own",
    stream(media, (it) => event({ jsonrpc: "2.0", id: "s1", method: "roots/list" }) + event(it)),
    MODERN,
    ONCE,
  ),
  fails(
    "rpc.error-shape",
    "an error code is a fraction",
    edit(noTool, { "error.code": 1.5 }),
    ONCE,
  ),
  fails(
    "rpc.response",
    "the response comes in an array",
    change(media, ({ body }) => ({ body: JSON.stringify([body]) })),
    ONCE,
  ),
  fails(
    "rpc.response",
    "a request is answered 202",
    raw(media, 202, "application/json", null),
    ONCE,
  ),
  fails(
    "rpc.response",
    "a web framework answers for the server",
    raw(media, 422, "application/json", '{"detail":"Unprocessable"}'),
    ONCE,
  ),
  fails(
    "rpc.response",
    "a stream with event ids ends without a response",
    stream(media, () => `id: 1\n${event(NOTIFICATION)}`),
    MODERN,
    ONCE,
  ),
  fails("rpc.version", "no answer has jsonrpc", edit(anyAnswer, { jsonrpc: undefined }), ONCE),
  fails(
    "result.cache",
    "no read has ttlMs",
    edit(success("resources/read"), { "result.ttlMs": undefined }),
    MODERN,
    ONCE,
  ),
];

/** Faults in the results of tools, resources and prompts. */
export const RESULT_FAULTS: Fault[] = [
  misshapen("an image holds plain words", media, "content.1.data", "this is not base64"),
  misshapen("a tool result has no content", media, "content"),
  misshapen("content is text", media, "content", "Hello"),
  misshapen("isError is text", media, "isError", "false"),
  misshapen("a block has an unknown type", media, "content.text.type", "video"),
  misshapen("a text block has no text", media, "content.text.text"),
  misshapen("a text block holds an object", media, "content.text.text", { a: 1 }),
  misshapen("a priority is above 1", media, "content.text.annotations.priority", 5),
  misshapen("an image has no mimeType", media, "content.image.mimeType"),
  misshapen("an image is not Base64", media, "content.image.data", "data:image/png;base64,AAAA"),
  misshapen("audio has no data", media, "content.audio.data"),
  misshapen("a resource link has no uri", media, "content.resource_link.uri"),
  misshapen("a resource link has no name", media, "content.resource_link.name"),
  misshapen("an embedded resource has no text or blob", media, "content.resource.resource.text"),
  { ...misshapen("structuredContent is an array", media, "structuredContent", [1]), ...LEGACY },
  {
    ...misshapen("a block is of a later revision", media, "content.+", AUDIO),
    ...LEGACY,
    versions: ["2024-11-05"],
  },

  fails(
    "result.structured",
    "structuredContent is missing",
    edit(echo, { "result.structuredContent": undefined }),
  ),
  offSchema("has a wrong type", "text", 7),
  offSchema("lacks a required property", "span"),
  offSchema("breaks prefixItems", "span.1", "one"),
  offSchema("has an item too many", "span.+", 2),
  offSchema("breaks unevaluatedProperties", "extra", true),

  misshapen("a resource has no contents", logo, "contents"),
  misshapen("contents have no uri", logo, "contents.0.uri"),
  misshapen("a blob is not Base64", logo, "contents.0.blob", "not Base64!"),
  misshapen("a template's contents have no text or blob", room, "contents.0.text"),
  fails(
    "call.accepted",
    "a listed resource cannot be read",
    refuse(logo, -32602, 200, "Gone"),
    ONCE,
  ),
  fails(
    "call.needs-values",
    "a completed template cannot be read",
    refuse(room, -32602, 200, "Gone"),
    ONCE,
  ),
  fails(
    "call.rejected",
    "a read needs no uri",
    succeed(refusal("uri must"), { contents: [] }),
    ONCE,
  ),
  fails(
    "call.unknown",
    "an unknown resource is empty",
    succeed(noResource, { contents: [] }),
    ONCE,
  ),
  fails("call.unknown", "an unknown tool succeeds", succeed(noTool, { content: [] }), ONCE),

  misshapen("a prompt has no messages", prompt, "messages"),
  misshapen("a prompt message has the role system", prompt, "messages.0.role", "system"),
  misshapen("a prompt message's content is text", prompt, "messages.0.content", "Hello"),
  fails(
    "call.rejected",
    "a prompt's required argument may be left out",
    succeed(refusal("The argument"), { messages: [] }),
    ONCE,
  ),
  fails(
    "call.unknown",
    "an unknown prompt succeeds",
    succeed(refusal("Unknown prompt"), { messages: [] }),
    ONCE,
  ),

  fails(
    "result.type",
    "resultType is missing",
    edit(media, { "result.resultType": undefined }),
    MODERN,
    ONCE,
  ),
  fails(
    "result.type",
    "resultType is unknown",
    edit(prompt, { "result.resultType": "done" }),
    MODERN,
    ONCE,
  ),
  fails(
    "result.input-required",
    "input_required asks for nothing",
    edit(media, { result: { resultType: "input_required" } }),
    MODERN,
    ONCE,
  ),
  ...([
    ["a listing has no ttlMs", success("tools/list"), "ttlMs", undefined],
    ["a read has a negative ttlMs", logo, "ttlMs", -1],
    ["cacheScope is unknown", success("prompts/list"), "cacheScope", "shared"],
    ["a read has no cacheScope", room, "cacheScope", undefined],
  ] as const).map(([name, when, key, value]) =>
    fails("result.cache", name, edit(when, { [`result.${key}`]: value }), MODERN, ONCE)
  ),
  fails(
    "result.cache",
    "a later page has no ttlMs",
    edit(laterPage, { "result.ttlMs": undefined }),
    paginate(),
    MODERN,
    ONCE,
  ),
  fails("result.shape", "a result is null", edit(media, { result: null }), ONCE),
  fails(
    "result.shape",
    "a tool error has no content",
    edit(badArguments, { "result.content": undefined }),
    ONCE,
  ),
  fails(
    "result.output-schema",
    "structuredContent is wrong for one enum member",
    edit(loud, { "result.structuredContent.text": null }),
    ONCE,
  ),
];

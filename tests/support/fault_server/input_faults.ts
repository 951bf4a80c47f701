/** Servers whose tool `get_media` asks the client for something. */
import { asObject, type JsonObject } from "../../../src/common/json.ts";
import { toolError } from "./catalog.ts";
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
import { change, event, success } from "./twists.ts";

const NAME = { name: { type: "string" } };

/** A request for a form with these fields. */
export const form = (properties: JsonObject = NAME, more: JsonObject = {}) => ({
  method: "elicitation/create",
  params: {
    message: "Who is it for?",
    requestedSchema: { type: "object", properties, required: Object.keys(properties) },
    ...more,
  },
});
const VISIT = {
  mode: "url",
  message: "Sign in.",
  url: "https://example.com/a",
  elicitationId: "e1",
};
const visit = (more: JsonObject = {}) => ({
  method: "elicitation/create",
  params: { ...VISIT, ...more },
});
const TEXT = { type: "text", text: "Hello?" };
const sample = (more: JsonObject = {}) => ({
  method: "sampling/createMessage",
  params: { messages: [{ role: "user", content: TEXT }], maxTokens: 10, ...more },
});
const ROOTS = { method: "roots/list" };
const USE = { role: "assistant", content: [{ type: "tool_use", id: "u1", name: "t", input: {} }] };
const USED = { type: "tool_result", toolUseId: "u1", content: [] };

/** A reply to a call. */
export function answer({ message }: Call, outcome: JsonObject, status = 200): Reply {
  const headers = new Headers({ "Content-Type": "application/json" });
  return { status, headers, body: { jsonrpc: "2.0", id: message.id, ...outcome } };
}

/** What a modern request declares. */
export function declaredIn({ params }: Call): JsonObject {
  return asObject(asObject(params._meta)["io.modelcontextprotocol/clientCapabilities"]);
}

/** The error for a client that lacks these capabilities. */
export function lacks(call: Call, requiredCapabilities: JsonObject): Reply {
  const error = {
    code: -32021,
    message: "A capability is missing",
    data: { requiredCapabilities },
  };
  return answer(call, { error }, 400);
}

interface Asking {
  /** Whether it asks this client. By default, one that has declared the capability and the mode. */
  asks?(declared: JsonObject, needs: string): boolean;
  without?(call: Call): Partial<Reply>;
  declined?(call: Call, action: string): Partial<Reply> | undefined;
  state?: string;
  /** What it does with other state than it gave. By default it refuses. */
  altered?(call: Call): Partial<Reply>;
  /** Legacy: the id of its nth request, and the status of a response. */
  id?(count: number): number;
  taken?: number;
  /** Legacy: messages that follow the request. */
  after?: JsonObject[];
}

/** The tool asks for one thing, in the way of its era. A legacy one does not wait for the answer. */
function asking(request: JsonObject, how: Asking = {}): Around {
  const needs = String(request.method).split("/")[0]!;
  const isVisit = asObject(request.params).mode === "url";
  const asks = (declared: JsonObject) =>
    how.asks?.(declared, needs) ??
      Boolean(isVisit ? asObject(declared[needs]).url : declared[needs]);
  const sessions = new Map<string | null, JsonObject>();
  let count = 0;

  const modern = (call: Call): Partial<Reply> => {
    const { inputResponses, requestState } = call.params;
    if (!asks(declaredIn(call))) return how.without?.(call) ?? lacks(call, { [needs]: {} });
    if (!inputResponses) {
      const result = {
        resultType: "input_required",
        inputRequests: { it: request },
        requestState: how.state,
      };
      return answer(call, { result });
    }
    if (requestState !== how.state) {
      return how.altered?.(call) ?? answer(call, { error: { code: -32602, message: "Bad state" } });
    }
    const { action = "accept" } = asObject(asObject(inputResponses).it);
    return action !== "accept" && how.declined?.(call, String(action)) || {};
  };
  const legacy = (call: Call, { body }: Reply): Partial<Reply> => {
    if (!asks(sessions.get(call.headers.get("Mcp-Session-Id")) ?? {})) return {};
    const asked = { jsonrpc: "2.0", id: how.id?.(++count) ?? `ask-${++count}`, ...request };
    const headers = new Headers({ "Content-Type": "text/event-stream" });
    return { headers, body: [asked, ...how.after ?? [], body].map(event).join("") };
  };
  const onCall = change(
    success("tools/call", "get_media"),
    (reply, call) => call.era === "modern" ? modern(call) : legacy(call, reply),
  );
  return async (call, next) => {
    if (call.httpMethod === "POST" && "id" in call.message && !call.message.method) {
      return { status: how.taken ?? 202, headers: new Headers(), body: null };
    }
    const reply = await onCall(call, next);
    if (call.message.method === "initialize") {
      sessions.set(reply.headers.get("Mcp-Session-Id"), asObject(call.params.capabilities));
    }
    return reply;
  };
}

const result = (call: Call, content: JsonObject) =>
  answer(call, { result: { resultType: "complete", ...content } });
const internal = (call: Call, message: string) =>
  answer(call, { error: { code: -32603, message } });
const SIGNED = `eyJzdGVwIjoxfQ.${"0f".repeat(32)}`;
const completion = (elicitationId: string) => ({
  jsonrpc: "2.0",
  method: "notifications/elicitation/complete",
  params: { elicitationId },
});
const visitsRequired = (elicitations: JsonObject[]) =>
  change(
    success("tools/call", "get_media"),
    (_, call) =>
      answer(call, { error: { code: -32042, message: "Sign in first", data: { elicitations } } }),
  );

/** Takes the capabilities of the first request that has any for those of every later one. */
function remembering(): Asking["asks"] {
  let seen = false;
  return (declared, needs) => seen ||= Boolean(declared[needs]);
}

/** Faults of what a server asks, in either era. */
export const INPUT_FAULTS: Fault[] = [
  fails(
    "input.undeclared",
    "a form for a client without the capability",
    MODERN,
    ONCE,
    asking(form(), { asks: () => true }),
  ),
  warns(
    "input.undeclared",
    "a sample from a session without the capability",
    LEGACY,
    ONCE,
    asking(sample(), { asks: () => true }),
  ),
  fails(
    "input.undeclared",
    "capabilities are remembered from an earlier request",
    MODERN,
    ONCE,
    asking(ROOTS, { asks: remembering() }),
  ),
  fails(
    "input.undeclared",
    "a URL for a client that takes only forms",
    ONCE,
    asking(visit(), { asks: (declared) => Boolean(declared.elicitation) }),
  ),
  fails("input.undeclared", "tools in sampling", ONCE, asking(sample({ tools: [] }))),
  fails(
    "input.capability",
    "a lacking capability is an internal error",
    MODERN,
    ONCE,
    asking(form(), { without: (call) => internal(call, "No elicitation") }),
  ),
  warns(
    "input.capability",
    "a lacking capability is the tool's error",
    MODERN,
    asking(form(), {
      without: (call) => result(call, toolError("The client does not support elicitation")),
    }),
  ),
  fails(
    "result.input-required",
    "a lacking capability comes with HTTP 200",
    MODERN,
    asking(form(), { without: (call) => ({ ...lacks(call, {}), status: 200 }) }),
  ),
  fails("input.form", "a form without a message", ONCE, asking(form(NAME, { message: undefined }))),
  fails(
    "input.form",
    "a form with a nested object",
    ONCE,
    asking(form({ box: { type: "object" } })),
  ),
  fails(
    "input.secret",
    "a form that asks for a password",
    ONCE,
    asking(form({ password: { type: "string" } })),
  ),
  fails("input.url", "a URL request without a URL", ONCE, asking(visit({ url: "click here" }))),
  fails(
    "input.url",
    "a URL request without its id",
    LEGACY,
    asking(visit({ elicitationId: undefined })),
  ),
  fails(
    "input.url",
    "-32042 without ids",
    LEGACY,
    visitsRequired([{ ...VISIT, elicitationId: undefined }]),
  ),
  fails(
    "input.url",
    "a completion notice for another client",
    LEGACY,
    asking(visit(), { after: [completion("e2")] }),
  ),
  fails(
    "input.sampling",
    "sampling without maxTokens",
    ONCE,
    asking(sample({ maxTokens: undefined })),
  ),
  fails(
    "input.sampling",
    "sampling with a system role",
    asking(sample({ messages: [{ role: "system", content: TEXT }] })),
  ),
  fails(
    "input.sampling",
    "a tool result mixed with text",
    asking(sample({ messages: [USE, { role: "user", content: [USED, TEXT] }] })),
  ),
  fails(
    "input.declined",
    "declining crashes the tool",
    MODERN,
    ONCE,
    asking(form(), {
      declined: (call) =>
        result(call, toolError("Cannot read properties of undefined (reading 'name')")),
    }),
  ),
  fails(
    "input.declined",
    "cancelling is an internal error",
    MODERN,
    ONCE,
    asking(form(), {
      declined: (call, action) => action === "cancel" ? internal(call, "Oops") : undefined,
    }),
  ),
  warns(
    "input.state",
    "a signature is not verified",
    MODERN,
    ONCE,
    asking(form(), { state: SIGNED, altered: () => ({}) }),
  ),
  warns(
    "input.state",
    "open state decides the result",
    MODERN,
    asking(form(), {
      state: btoa('{"account":7}'),
      altered: (call) => result(call, { content: [TEXT] }),
    }),
  ),
  fails(
    "input.state",
    "altered state crashes the server",
    MODERN,
    asking(form(), { state: SIGNED, altered: () => ({ status: 500, body: "Oops" }) }),
  ),
  fails(
    "result.input-required",
    "two input requests with one key",
    MODERN,
    ONCE,
    change(
      success("tools/call", "get_media"),
      ({ body }) => ({
        body: JSON.stringify(body).replace('"it":', `"it":${JSON.stringify(ROOTS)},"it":`),
      }),
    ),
    asking(form()),
  ),
  fails(
    "input.id",
    "every request of the server has one id",
    LEGACY,
    ONCE,
    asking(form(), { id: () => 0 }),
  ),
  fails(
    "input.response",
    "a response is taken with 200",
    LEGACY,
    ONCE,
    asking(form(), { taken: 200 }),
  ),
  fails(
    "call.accepted",
    "an error follows a request for roots",
    asking(ROOTS),
    change(
      success("tools/call", "get_media"),
      (reply, call) =>
        call.era === "legacy" || call.params.inputResponses
          ? {
            body: {
              ...asObject(reply.body),
              result: {
                ...asObject(asObject(reply.body).result),
                ...toolError("The disk is full"),
              },
            },
          }
          : {},
    ),
  ),
];

/** Ways of asking that break no rule. */
export const INPUT_VARIATIONS: Scenario[] = [
  scenario(
    "a form with every kind of field",
    asking(form({
      mail: { type: "string", format: "email" },
      age: { type: "integer", minimum: 18 },
      news: { type: "boolean", default: true },
      size: { type: "string", oneOf: [{ const: "s", title: "Small" }] },
      tags: { type: "array", items: { type: "string", enum: ["a", "b"] } },
    })),
  ),
  scenario("a confirmation", asking(form({}))),
  scenario(
    "a URL, and the notice of its completion",
    asking(visit(), { after: [completion("e1")] }),
  ),
  scenario("-32042 with its ids", LEGACY, visitsRequired([VISIT])),
  scenario(
    "sampling after a tool use and its result",
    asking(sample({ messages: [USE, { role: "user", content: [USED] }] })),
  ),
  scenario(
    "roots, with a result for a client that has none",
    asking(ROOTS, { without: () => ({}) }),
  ),
  scenario("signed state that is verified", MODERN, asking(form(), { state: SIGNED })),
  scenario(
    "open state that decides nothing",
    MODERN,
    asking(form(), { state: "step-1", altered: () => ({}) }),
  ),
  scenario(
    "declining is the tool's error",
    MODERN,
    asking(form(), { declined: (call) => internal(call, "The user declined") }),
  ),
  scenario(
    "a declined form is asked for again",
    MODERN,
    asking(form(), {
      declined: (call) =>
        answer(call, { result: { resultType: "input_required", inputRequests: { it: form() } } }),
    }),
  ),
];

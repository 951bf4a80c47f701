/** Servers that a careless judge would find green though they are not, or red though they are right. */
import { asObject } from "../../../src/common/json.ts";
import { TOOLS_ONLY } from "./argument_faults.ts";
import { toolError } from "./catalog.ts";
import { edited } from "./edits.ts";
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
import type { Around } from "./server.ts";
import { edit, event, raw, refuse, stream, succeed, success, type When } from "./twists.ts";

const media = success("tools/call", "get_media");
const says = (text: string) => ({ content: [{ type: "text", text }] });
const tools = { flags: TOOLS_ONLY };
const firstRound: When = (call, reply) => media(call, reply) && !call.params.requestState;
const secondRound: When = (call, reply) => media(call, reply) && !!call.params.requestState;
const askAgain = (when: When) =>
  edit(when, { result: { resultType: "input_required", requestState: "1" } });

/** Keeps the position of each listing itself, and hands out one and the same cursor. */
function sameCursor(): Around {
  const pages = { legacy: 0, modern: 0 };
  return async (call, next) => {
    if (call.message.method !== "tools/list") return await next();
    const { cursor, ...params } = call.params;
    call.rewritten = { ...call.message, params };
    const reply = await next();
    const all = asObject(asObject(reply.body).result).tools as [];
    const page = pages[call.era] = cursor === undefined ? 0 : pages[call.era] + 1;
    const more = page + 1 < all.length && { "result.nextCursor": "next" };
    const edits = { "result.tools": all.slice(page, page + 1), ...more };
    return { ...reply, body: edited(asObject(reply.body), edits) };
  };
}

/** Forgets each session at its first call of get_echo, and then says so with 400. */
function losesSession(): Around {
  const lost = new Set();
  let justLost = false;
  return (call, next) => {
    const session = call.headers.get("Mcp-Session-Id");
    if (call.message.method === "tools/list") justLost = false;
    if (call.params.name === "get_echo" && !justLost) justLost = !!lost.add(session);
    const body = "Bad Request: No valid session ID provided";
    return lost.has(session) ? { status: 400, headers: new Headers(), body } : next();
  };
}

/** Answers each call 429 at first, and refuses an id that its session has used. */
function limitsAndCountsIds(): Around {
  const [ids, limited] = [new Set(), new Set()];
  return ({ headers, message, params }, next) => {
    if (message.method !== "tools/call") return next();
    const isFirst = (seen: Set<unknown>, it: unknown) =>
      seen.size < seen.add(headers.get("Mcp-Session-Id") + JSON.stringify(it)).size;
    if (!isFirst(ids, message.id)) {
      return { status: 500, headers: new Headers(), body: "id reused" };
    }
    if (!isFirst(limited, [params.name, params.arguments])) return next();
    return { status: 429, headers: new Headers({ "Retry-After": "0" }), body: null };
  };
}

export const VERDICT_FAULTS: Fault[] = [
  ...[
    "Error: 401 Unauthorized",
    '{"success":false,"error":"the token has expired"}',
  ].map((text) =>
    fails("call.accepted", `a success only says ${text}`, succeed(media, says(text)), tools, ONCE, {
      also: ["result.is-error"],
    })
  ),
  fails(
    "result.input-required",
    "a tool asks to be called again for ever",
    askAgain(media),
    MODERN,
    tools,
    ONCE,
  ),
  fails(
    "call.accepted",
    "a tool crashes in its second round",
    askAgain(firstRound),
    refuse(secondRound, -32603, 200, "KeyError: 'job'"),
    MODERN,
    tools,
    ONCE,
  ),
  fails(
    "call.accepted",
    "a tool asks for roots, and then crashes",
    stream(
      (call) => call.params.name === "get_media",
      (it) => event({ jsonrpc: "2.0", id: crypto.randomUUID(), method: "roots/list" }) + event(it),
    ),
    (call, next) =>
      "result" in call.message || "error" in call.message
        ? { status: 202, headers: new Headers(), body: null }
        : next(),
    succeed(media, toolError("TypeError: cannot read properties of undefined")),
    // It asks a collection too, which declares no roots.
    { also: ["input.undeclared"] },
    LEGACY,
    tools,
    ONCE,
  ),
  warns("session.ended", "it loses its session, and says 400", losesSession(), LEGACY, {
    flags: [...TOOLS_ONLY, "--include-tool", "get_echo"],
  }, ONCE),
];

export const VERDICT_VARIATIONS: Scenario[] = [
  scenario("a tool needs a second round", askAgain(firstRound), MODERN, tools),
  scenario(
    "a tool's data is a log of errors",
    succeed(media, says("Error: disk full on node 3\nError: disk full on node 4")),
    tools,
  ),
  scenario("it gives the same cursor with new entries", sameCursor(), tools),
  scenario("it limits the rate, and takes no id twice", limitsAndCountsIds(), LEGACY, tools),
  scenario(
    "a gateway refuses a header mismatch with a bare 400",
    raw(
      (_, { body }) => asObject(asObject(body).error).code === -32020,
      400,
      "text/plain",
      "Bad Request",
    ),
    MODERN,
  ),
  scenario(
    "it lists a page of the web, and does not read it",
    { publish: { "resources.+": { uri: "https://example.com/guide", name: "guide" } } },
    refuse(success("resources/read", "https:"), -32602, 200, "Fetch it yourself"),
  ),
];

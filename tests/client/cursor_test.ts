import assert from "node:assert/strict";
import { LISTINGS } from "../../src/protocol/listings.ts";
import { faultServer } from "../support/fault_server/server.ts";
import { paginate } from "../support/fault_server/twists.ts";
import { clientOf, httpTarget } from "../transport/targets.ts";

Deno.test("a cursor is dropped with its session, and the listing starts over", async () => {
  const pages = [];
  const sessions = [];
  const losesFirstSession = ({ message, params, headers }, next) => {
    if (message.method !== "tools/list") return next();
    const session = headers.get("Mcp-Session-Id");
    if (!sessions.includes(session)) sessions.push(session);
    pages.push([sessions.indexOf(session), params.cursor]);
    const lost = session === sessions[0] && params.cursor;
    return lost ? { status: 404, headers: new Headers(), body: null } : next();
  };
  await using server = faultServer("legacy", { around: [losesFirstSession, paginate()] });
  await using client = await clientOf(httpTarget(server.url));
  const { entries } = await client.list(LISTINGS.tools);

  assert.deepEqual(entries.map(({ name }) => name), ["get_media", "get_echo", "wipe"]);
  assert.deepEqual(pages, [[0, undefined], [0, "page 1"], [1, undefined], [1, "page 1"], [
    1,
    "page 2",
  ]]);
});

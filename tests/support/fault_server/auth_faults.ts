/** Servers that want a token, and say well or badly where to get one. */
import type { JsonObject } from "../../../src/common/json.ts";
import { fails, type Fault, ONCE, type Scenario, scenario, warns } from "./scenario.ts";
import type { Around } from "./server.ts";
import { before, status } from "./twists.ts";

const TOKEN = "Bearer t0ken-0f-th1s-run-9876543210";
const SIGNED_IN = { flags: ["--header", `Authorization: ${TOKEN}`] };
const WELL_KNOWN = "/.well-known/oauth-protected-resource";

/** `named` is the path in the challenge, and `served` the one that has the metadata. */
function guarded(named?: string, served?: string, more: JsonObject = {}): Around {
  return ({ url, headers }, next) => {
    const { origin, pathname } = new URL(url);
    if (pathname === served) {
      const body = { resource: `${origin}/mcp`, authorization_servers: [origin], ...more };
      return { status: 200, headers: new Headers({ "Content-Type": "application/json" }), body };
    }
    if (pathname !== "/mcp" || headers.get("Authorization") === TOKEN) return next();
    const challenge = named ? `Bearer resource_metadata="${origin}${named}"` : "Bearer";
    return { status: 401, headers: new Headers({ "WWW-Authenticate": challenge }), body: null };
  };
}

const anyToken = before(({ headers }) => {
  if (headers.has("Authorization")) headers.set("Authorization", TOKEN);
});

/** Faults in refusing a token, and of the protected-resource metadata. */
export const AUTH_FAULTS: Fault[] = [
  fails(
    "auth.no-token",
    "a missing token is answered 403",
    status(({ headers }, reply) => reply.status === 401 && !headers.has("Authorization"), 403),
    guarded("/about", "/about"),
    SIGNED_IN,
    ONCE,
  ),
  fails("auth.bad-token", "any token will do", anyToken, guarded("/about", "/about"), SIGNED_IN),
  fails(
    "auth.metadata",
    "the challenge names metadata that is not there",
    guarded("/about"),
    SIGNED_IN,
    ONCE,
  ),
  warns("auth.metadata", "it wants a token, and has no metadata", guarded(), SIGNED_IN, ONCE),
  fails(
    "auth.metadata",
    "the metadata names no authorization server",
    guarded("/about", "/about", { authorization_servers: [] }),
    SIGNED_IN,
    ONCE,
  ),
];

/** Both places where the metadata may be. */
export const AUTH_VARIATIONS: Scenario[] = [
  scenario("only the challenge leads to the metadata", guarded("/about", "/about"), SIGNED_IN),
  scenario("the metadata is only at the well-known URL", guarded(undefined, WELL_KNOWN), SIGNED_IN),
];

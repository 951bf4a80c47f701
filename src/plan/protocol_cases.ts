import type { CheckId } from "../engine/model/catalog.ts";
import type { Delivery } from "../engine/model/delivery.ts";
import { asObject } from "../common/json.ts";
import type { Variant } from "../engine/model/protocol_expectations.ts";
import { HEADER, META } from "../protocol/era.ts";
import { LISTINGS } from "../protocol/listings.ts";
import { mirroredHeaders } from "../protocol/mirrored_headers.ts";
import { offers } from "../protocol/snapshot.ts";
import { since } from "../protocol/versions.ts";
import { appCases, completionCase, connectionCases, subscriptionCase } from "./capability_cases.ts";
import { UNKNOWN_VERSION } from "./lifecycle_cases.ts";
import { folder, type Planner, REFUSED } from "./planner.ts";
import type { Case, Folder } from "../engine/model/case.ts";
import { probe, probeMethod, ruleCase, withVariants } from "./rule_cases.ts";
import { UNKNOWN_NAME } from "./tool_cases.ts";
import { taskCases } from "./task_cases.ts";

const FOREIGN_ORIGIN = "http://foreign.example.com";

/** The folder "90 Protocol". `calls` are the suite's other cases, which some rules borrow. */
export function protocolFolder(planner: Planner, calls: Case[]): Folder | undefined {
  const { era, options } = planner;
  if (!options.protocolTests) return undefined;
  const overHttp = options.reach === "http";
  const valid = safestFirst(calls);
  const unknownMethod = planner.request("mcp2postman/no-such-method");
  return folder({ name: "90 Protocol" }, [
    ruleCase("unknown method -> -32601", "rpc.unknown-method", unknownMethod, {}, planner),
    ...undeclaredCases(planner),
    ...taskCases(planner, valid),
    completionCase(planner),
    subscriptionCase(planner),
    ...appCases(planner, calls),
    ...overHttp ? httpCases(planner) : [],
    overHttp && versionHeaderCase(planner),
    overHttp && era.hasSessions &&
    probe("missing session", "session.missing", { session: "omitted" }, planner),
    era.needsMeta && missingMetaCase(planner),
    ...overHttp && era.mirrorsHeaders ? mismatchCases(planner, valid) : [],
    ...overHttp ? tokenCases(planner, valid) : [],
    ...connectionCases(planner),
  ]);
}

/** No client asks for what is not declared, so a server that forgets to would go untested. */
function undeclaredCases(planner: Planner): Case[] {
  const { options, snapshot } = planner;
  return (["tools", "resources", "prompts"] as const)
    .filter((name) => (name === "tools" || options[name]) && !offers(snapshot, name))
    .map((name) => LISTINGS[name])
    .map(({ method }) =>
      planner.case(`${method}, not declared`, planner.request(method), { kind: "undeclared" })
    );
}

/** On stdio a client must not send what is not a message, so these need HTTP. */
function httpCases(planner: Planner): Case[] {
  const method = probeMethod(planner);
  const headers = planner.era.mirrorsHeaders ? mirroredHeaders({ method }, []) : undefined;
  const cutShort =
    `{"jsonrpc": "2.0", "id": ${planner.nextId()}, "method": "${method}", "params": {`;
  const numericMethod = { ...planner.request(method), method: 42 };
  return [
    ruleCase(`malformed JSON${REFUSED}`, "rpc.malformed-json", cutShort, { headers }, planner),
    ruleCase(
      `invalid request${REFUSED}`,
      "rpc.invalid-request",
      numericMethod,
      { headers },
      planner,
    ),
    probe("foreign Origin", "http.origin", { headers: { Origin: FOREIGN_ORIGIN } }, planner),
  ];
}

/** In the modern era the header then differs from `_meta`, which must be refused too. */
function versionHeaderCase(planner: Planner): Case | false {
  const headers = { [HEADER.version]: UNKNOWN_VERSION };
  if (!since(planner.era.version, "2025-06-18")) return false;
  const made = probe("bad version header", "version.header", { headers }, planner);
  return planner.era.needsMeta ? withVariants(made, missing(HEADER.version)) : made;
}

function missing(name: string): Variant {
  return { what: `without ${name}`, header: [name, "missing"] };
}

function missingMetaCase(planner: Planner): Case {
  // Without a version header, a server of both eras may take a listing for a legacy request.
  const method = planner.options.reach === "http" ? probeMethod(planner) : "server/discover";
  const body = { ...planner.request(method), params: {} };
  const without = (key: keyof typeof META): Variant => ({
    what: `without ${key}`,
    without: ["_meta", META[key]],
  });
  return withVariants(
    ruleCase(`missing _meta${REFUSED}`, "meta.missing", body, {}, planner),
    without("protocolVersion"),
    without("clientCapabilities"),
    { ...without("clientInfo"), check: "meta.optional", allowed: true },
  );
}

/** The valid calls that a rule's case may borrow, those that are least likely to write first. */
function safestFirst(calls: Case[]): Case[] {
  const valid = calls.filter(({ expect, delivery }) => expect.kind === "success" && !delivery.skip);
  return (["read-only", "allowed", "allowWrites"] as const).flatMap((permit) =>
    valid.filter(({ delivery }) => (delivery.tool?.permit ?? "read-only") === permit)
  );
}

/** A valid call, sent wrongly. A server that does not notice carries it out, so it keeps its guard. */
function borrowed(
  what: string,
  check: CheckId,
  call: Case,
  wrong: Delivery,
  planner: Planner,
): Case {
  const body = { ...asObject(call.body), id: planner.nextId() };
  const made = ruleCase(what + REFUSED, check, body, { ...call.delivery, ...wrong }, planner);
  return { ...made, shared: call.shared };
}

function mismatchCases(planner: Planner, calls: Case[]): (Case | undefined)[] {
  const mismatch = (
    check: CheckId,
    prefix: string,
    wrong: (value: string) => string,
    candidates = calls,
  ): Case | undefined => {
    for (const call of candidates) {
      const headers = mirroredHeaders(asObject(call.body), call.delivery.mirrors ?? []);
      const name = Object.keys(headers).find((key) => key.startsWith(prefix));
      if (name === undefined) continue;
      const wronged = { headers: { [name]: wrong(headers[name]!) } };
      return withVariants(
        borrowed(`${prefix} mismatch`, check, call, wronged, planner),
        missing(name),
        { what: `with ${name} in Base64`, header: [name, "base64"], allowed: true },
        { what: `with an invalid character in ${name}`, header: [name, "bad-base64"] },
      );
    }
    return undefined;
  };
  const otherMethod = probeMethod(planner) === "prompts/list" ? "tools/list" : "prompts/list";
  return [
    withVariants(
      probe(
        "Mcp-Method mismatch",
        "header.method",
        { headers: { "Mcp-Method": otherMethod } },
        planner,
      ),
      missing("Mcp-Method"),
      { what: "with the value of Mcp-Method in capitals", header: ["Mcp-Method", "other-case"] },
    ),
    mismatch("header.name", "Mcp-Name", () => UNKNOWN_NAME),
    mismatch(
      "header.param",
      "Mcp-Param",
      anotherValue,
      calls.filter(({ delivery }) => delivery.mirrors),
    ),
  ];
}

/** A value of the same type, so that only the comparison can refuse it. */
function anotherValue(value: string): string {
  if (value === "true" || value === "false") return String(value !== "true");
  return /^-?\d+$/.test(value) ? String(BigInt(value) + 1n) : UNKNOWN_NAME;
}

function tokenCases(planner: Planner, calls: Case[]): (Case | undefined)[] {
  const { protection } = planner.snapshot;
  if (!protection || protection.open_listing) return [];
  const badToken = { anonymous: true, headers: { Authorization: "Bearer mcp2postman-bad-token" } };
  const call = calls.find(({ delivery }) => delivery.tool);
  return [
    probe("no token", "auth.no-token", { anonymous: true }, planner),
    probe("bad token", "auth.bad-token", badToken, planner),
    call && borrowed("tools/call with a bad token", "auth.bad-token", call, badToken, planner),
  ];
}

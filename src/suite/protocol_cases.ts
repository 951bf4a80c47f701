import { type CheckId, CHECKS } from "../checks/catalog.ts";
import type { Delivery } from "../checks/expectation.ts";
import { asObject, type JsonObject } from "../common/json.ts";
import { HEADER } from "../protocol/era.ts";
import { LISTINGS } from "../protocol/listings.ts";
import { mirroredHeaders } from "../protocol/mirrored_headers.ts";
import { offers } from "../protocol/snapshot.ts";
import { since } from "../protocol/versions.ts";
import { UNKNOWN_VERSION } from "./lifecycle_cases.ts";
import { folder, type Planner, REFUSED } from "./planner.ts";
import type { Case, Folder } from "./suite.ts";
import { UNKNOWN_NAME } from "./tool_cases.ts";

const FOREIGN_ORIGIN = "http://foreign.example.com";

/** The folder "90 Protocol". `calls` are the suite's other cases, which header checks borrow. */
export function protocolFolder(planner: Planner, calls: Case[]): Folder | undefined {
  const { era, options } = planner;
  if (!options.protocolTests) return undefined;
  const overHttp = options.reach === "http";
  const unknownMethod = planner.request("mcp2postman/no-such-method");
  return folder({ name: "90 Protocol" }, [
    ruleCase("unknown method -> -32601", "rpc.unknown-method", unknownMethod, {}, planner),
    ...undeclaredCases(planner),
    ...overHttp ? httpCases(planner) : [],
    ...overHttp && era.name === "legacy" ? sessionCases(planner) : [],
    era.name === "modern" && missingMetaCase(planner),
    ...overHttp && era.name === "modern" ? mismatchCases(planner, calls) : [],
    ...overHttp ? tokenCases(planner) : [],
  ]);
}

function ruleCase(
  name: string,
  check: CheckId,
  body: Case["body"],
  delivery: Delivery,
  planner: Planner,
): Case {
  const anyStatus = planner.options.reach !== "http" || undefined;
  const made = planner.case(name, body, { kind: "rule", check, anyStatus }, delivery);
  const sent = Object.entries(delivery.headers ?? {}).map(([key, value]) => `${key}: ${value}`);
  const how = sent.length > 0 ? ` The script sends ${sent.join(", ")}.` : "";
  return { ...made, description: `Checks that ${CHECKS[check]}.${how}` };
}

/** A method that changes nothing, and that a server cannot exempt from its rules. */
function probeMethod(planner: Planner): string {
  const listing = Object.values(LISTINGS).find(({ name }) => offers(planner.snapshot, name));
  return listing?.method ?? (planner.era.name === "modern" ? "server/discover" : "ping");
}

/** A harmless request that only the way it is sent makes wrong. */
function probe(what: string, check: CheckId, delivery: Delivery, planner: Planner): Case {
  return ruleCase(what + REFUSED, check, planner.request(probeMethod(planner)), delivery, planner);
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
  const headers = planner.era.name === "modern" ? mirroredHeaders({ method }, []) : undefined;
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

function sessionCases(planner: Planner): (Case | false)[] {
  const headers = { [HEADER.version]: UNKNOWN_VERSION };
  return [
    since(planner.era.version, "2025-06-18") &&
    probe("bad version header", "version.header", { headers }, planner),
    probe("missing session", "session.missing", { session: "omitted" }, planner),
  ];
}

function missingMetaCase(planner: Planner): Case {
  // Without a version header, a server of both eras may take a listing for a legacy request.
  const method = planner.options.reach === "http" ? probeMethod(planner) : "server/discover";
  const body = { ...planner.request(method), params: {} };
  return ruleCase(`missing _meta${REFUSED}`, "meta.missing", body, {}, planner);
}

/** A server that ignores the header carries out the body, so each keeps its call's guard. */
function mismatchCases(planner: Planner, calls: Case[]): (Case | undefined)[] {
  const valid = calls.filter(({ expect, delivery }) => expect.kind === "success" && !delivery.skip);
  const safestFirst = [
    ...valid.filter(({ delivery }) => (delivery.tool?.permit ?? "read-only") === "read-only"),
    ...valid.filter(({ delivery }) => delivery.tool?.permit === "allowed"),
    ...valid.filter(({ delivery }) => delivery.tool?.permit === "allowWrites"),
  ];
  const mismatch = (
    check: CheckId,
    prefix: string,
    wrong: (value: string) => string,
    candidates = safestFirst,
  ): Case | undefined => {
    for (const { body, delivery, shared } of candidates) {
      const headers = mirroredHeaders(asObject(body), delivery.mirrors ?? []);
      const name = Object.keys(headers).find((key) => key.startsWith(prefix));
      if (name === undefined) continue;
      const again: JsonObject = { ...asObject(body), id: planner.nextId() };
      const wronged = { ...delivery, headers: { [name]: wrong(headers[name]!) } };
      return {
        ...ruleCase(`${prefix} mismatch${REFUSED}`, check, again, wronged, planner),
        shared,
      };
    }
    return undefined;
  };
  const otherMethod = probeMethod(planner) === "prompts/list" ? "tools/list" : "prompts/list";
  return [
    probe(
      "Mcp-Method mismatch",
      "header.method",
      { headers: { "Mcp-Method": otherMethod } },
      planner,
    ),
    mismatch("header.name", "Mcp-Name", () => UNKNOWN_NAME),
    mismatch(
      "header.param",
      "Mcp-Param",
      anotherValue,
      safestFirst.filter(({ delivery }) => delivery.mirrors),
    ),
  ];
}

/** A value of the same type, so that only the comparison can refuse it. */
function anotherValue(value: string): string {
  if (value === "true" || value === "false") return String(value !== "true");
  return /^-?\d+$/.test(value) ? String(BigInt(value) + 1n) : UNKNOWN_NAME;
}

function tokenCases(planner: Planner): Case[] {
  const { protection } = planner.snapshot;
  if (!protection || protection.open_listing) return [];
  const headers = { Authorization: "Bearer mcp2postman-bad-token" };
  return [
    probe("no token", "auth.no-token", { anonymous: true }, planner),
    probe("bad token", "auth.bad-token", { anonymous: true, headers }, planner),
  ];
}

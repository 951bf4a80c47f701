/** The cases that hold a server to what it declares, besides its listings. */
import { asObject, asString, type JsonObject } from "../common/json.ts";
import { Failure } from "../common/failure.ts";
import { REDACTED } from "../common/secrets.ts";
import type { Case } from "../engine/model/case.ts";
import { type CheckId, CHECKS } from "../engine/model/catalog.ts";
import type { Delivery } from "../engine/model/delivery.ts";
import type { Expectation } from "../engine/model/expectation.ts";
import { CHANGES, LISTEN } from "../protocol/notifications.ts";
import { advertises, offers, promptArguments } from "../protocol/snapshot.ts";
import { templateVariables } from "../protocol/uri_template.ts";
import { since } from "../protocol/versions.ts";
import { label, type Planner } from "./planner.ts";
import { probeMethod, ruleCase, withVariants } from "./rule_cases.ts";

/** Sets the level of a legacy session, so that the calls after it bring their logs. */
export function logLevelCase(planner: Planner): Case | false {
  const { era, options, snapshot } = planner;
  // Some servers keep one level for all their clients, so only one of our own gets the lowest.
  const level = snapshot.source.stdio === undefined ? "info" : "debug";
  return options.protocolTests && era.hasSessions && advertises(snapshot.capabilities, "logging") &&
    ruleCase(
      "logging/setLevel",
      "log.level",
      planner.request("logging/setLevel", { level }),
      {},
      planner,
    );
}

/** Asks for the completions of one argument, whether or not the server declares any. */
export function completionCase(planner: Planner): Case | undefined {
  const declared = advertises(planner.snapshot.capabilities, "completions");
  const params = completable(planner);
  if (!params || !(declared || since(planner.era.version, "2025-03-26"))) return undefined;
  const body = planner.request("completion/complete", params);
  if (!declared) {
    return ruleCase("completion/complete, not declared", "completion.declared", body, {}, planner);
  }
  return withVariants(
    ruleCase("completion/complete", "completion.answer", body, {}, planner),
    { what: "without an argument", check: "completion.input", without: ["argument"] },
  );
}

function completable({ snapshot, options }: Planner): JsonObject | undefined {
  const params = (ref: JsonObject, name: string): JsonObject => ({
    ref,
    argument: { name, value: "" },
  });
  for (const prompt of options.prompts ? snapshot.prompts : []) {
    const [first] = promptArguments(prompt);
    if (first) return params({ type: "ref/prompt", name: prompt.name }, first.name);
  }
  for (const { uriTemplate: uri } of options.resources ? snapshot.resource_templates : []) {
    try {
      const [first] = templateVariables(uri);
      if (first) return params({ type: "ref/resource", uri }, first.name);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
    }
  }
  return undefined;
}

/** Subscribes in the way of the era, if the server declares that there is something to hear. */
export function subscriptionCase(planner: Planner): Case | false {
  const { era, options, snapshot: { capabilities, resources } } = planner;
  const uri = options.resources
    ? resources.find((it) => !it.uri.includes(REDACTED))?.uri
    : undefined;
  if (era.hasSessions) {
    return uri !== undefined && asObject(capabilities.resources).subscribe === true &&
      ruleCase(
        "resources/subscribe",
        "subscription.subscribe",
        planner.request("resources/subscribe", { uri }),
        {},
        planner,
      );
  }
  return Object.values(CHANGES).some(([name, flag]) =>
    asObject(capabilities[name])[flag] === true
  ) &&
    streaming(idleCase(LISTEN, "subscription.listen", { kind: "listen", uri }, planner));
}

/** Reads each resource that a selected tool names as its MCP App. No tool is called. */
export function appCases(planner: Planner, calls: Case[]): Case[] {
  const selected = new Set(calls.map(({ delivery }) => delivery.tool?.name));
  const uris = planner.snapshot.tools.filter(({ name }) => selected.has(name))
    .flatMap(({ _meta }) => asString(asObject(asObject(_meta).ui).resourceUri) ?? [])
    .filter((uri) => planner.options.resources && !uri.includes(REDACTED));
  return [...new Set(uris)].map((uri) =>
    ruleCase(
      `UI resource ${label(uri)}`,
      "apps.resource",
      planner.request("resources/read", { uri }),
      {},
      planner,
    )
  );
}

/** The cases about cancelling, the streams of the transport, and what stays the same after calls. */
export function connectionCases(planner: Planner): (Case | false)[] {
  const { era, options, snapshot } = planner;
  const overHttp = options.reach === "http";
  const { protection } = snapshot;
  const other = (
    name: string,
    check: CheckId,
    expect: Expectation,
    method: string,
    delivery?: Delivery,
  ): Case => described(planner.case(name, planner.request(method), expect, delivery), check);
  return [
    !era.hasSessions && offers(snapshot, "tools") &&
    other("tools/list again", "listing.stable", { kind: "relisting" }, "tools/list"),
    overHttp && era.resumesStreams &&
    streaming(idleCase("GET stream", "stream.get", { kind: "get-stream" }, planner)),
    overHttp && !!protection && !protection.open_listing && since(era.version, "2025-06-18") &&
    streaming(
      other(
        "resource metadata",
        "auth.metadata",
        { kind: "resource-metadata" },
        probeMethod(planner),
        { anonymous: true },
      ),
    ),
    idleCase(
      "late and unknown cancellations",
      "cancellation.harmless",
      { kind: "cancellation" },
      planner,
    ),
    offers(snapshot, "tools") &&
    streaming(idleCase("cancelled call", "cancellation.call", { kind: "cancelled-call" }, planner)),
  ];
}

/** A case whose own request only shows that the server answers. Its procedure sends the rest. */
function idleCase(name: string, check: CheckId, expect: Expectation, planner: Planner): Case {
  return described(planner.case(name, planner.request(planner.era.idleMethod), expect), check);
}

function described(made: Case, check: CheckId): Case {
  return { ...made, description: `Checks that ${CHECKS[check]}.` };
}

function streaming(made: Case): Case {
  return { ...made, requires: "streaming" };
}

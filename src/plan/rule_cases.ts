/** What the cases about the protocol itself are made of. */
import type { Case } from "../engine/model/case.ts";
import { type CheckId, CHECKS } from "../engine/model/catalog.ts";
import type { Delivery } from "../engine/model/delivery.ts";
import type { Variant } from "../engine/model/protocol_expectations.ts";
import { LISTINGS } from "../protocol/listings.ts";
import { offers } from "../protocol/snapshot.ts";
import { type Planner, REFUSED } from "./planner.ts";

/** A case that tests one rule. */
export function ruleCase(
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

/** A rule's case whose request is also sent in other ways. */
export function withVariants(made: Case, ...variants: Variant[]): Case {
  if (made.expect.kind !== "rule") return made;
  const description = `${made.description} Then it tries the request ${
    variants.map(({ what }) => what).join("; ")
  }.`;
  return { ...made, description, expect: { ...made.expect, variants } };
}

/** A method that changes nothing, and that a server cannot exempt from its rules. */
export function probeMethod(planner: Planner): string {
  const listing = Object.values(LISTINGS).find(({ name }) => offers(planner.snapshot, name));
  return listing?.method ?? planner.era.idleMethod;
}

/** A harmless request that only the way it is sent makes wrong. */
export function probe(what: string, check: CheckId, delivery: Delivery, planner: Planner): Case {
  return ruleCase(what + REFUSED, check, planner.request(probeMethod(planner)), delivery, planner);
}

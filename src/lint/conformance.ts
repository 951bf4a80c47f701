/** What MCP itself asks of a listing, whatever the host. */
import type { JsonObject } from "../common/json.ts";
import { brief } from "../common/text.ts";
import { resultShape } from "../engine/checks/result_shapes.ts";
import { type Listing, LISTINGS } from "../protocol/listings.ts";
import type { Snapshot } from "../protocol/snapshot.ts";
import { MODERN_VERSION, since } from "../protocol/versions.ts";
import type { Dialect } from "../schema/validate/dialects.ts";
import { type Flaw, flawsOf } from "../schema/validate/validity.ts";
import type { LintFinding } from "./finding.ts";
import { booleanProperties } from "./schema_tests.ts";
import type { Subject } from "./subject.ts";

/** Older revisions name no default dialect, so a schema may be of any. */
function defaultDialects(version: string): Dialect[] {
  return since(version, "2025-11-25") ? ["2020-12"] : ["draft-07", "2020-12", "draft-04"];
}

/** The failures of a tool's schemas: in their own dialect, or in the revision's schema. */
export function invalidSchemas({ tool, input, output }: Subject, version: string): LintFinding[] {
  const flaws = [input, output].flatMap((nodes): Flaw[] => {
    if (nodes.length === 0) return [];
    const isDescribed = nodes === input || since(version, "2025-06-18");
    const booleans = isDescribed && !since(version, MODERN_VERSION) ? booleanProperties(nodes) : [];
    return [
      ...booleans.map(({ place }) => ({
        place,
        reason: `MCP ${version} does not allow true or false as a top-level property's schema`,
        fix: "write {} for true, and leave out a property that is false",
      })),
      ...flawsOf(nodes, defaultDialects(version)),
    ];
  });
  return flaws.map(({ place, reason, fix }) => (
    { rule: "schema", level: "failure", tool: tool.name, place, reason, fix, hosts: {} }
  ));
}

/** The failure of an entry that lacks the shape that its revision gives it. */
export function misshapen(listing: Listing, entry: JsonObject, version: string): LintFinding[] {
  const mismatch = resultShape(version, listing.method)({ [listing.field]: [entry] });
  if (!mismatch) return [];
  const { path, expected, actual } = mismatch;
  const inside = path.replace(/^\.\w+\[(?:"(?:\\.|[^"\\])*"|\d+)\]\.?/, "");
  const name = String(entry[listing.identity]);
  const isTool = listing.name === "tools";
  return [{
    rule: "shape",
    level: "failure",
    tool: isTool ? name : undefined,
    place: isTool ? inside : `${listing.name}.${name}.${inside}`,
    reason: `MCP ${version} does not allow ${brief(actual)} here`,
    fix: `make it ${expected}`,
    // The client parses a listing whole, but takes any string for a URI.
    hosts: expected.includes("URI") && typeof actual === "string"
      ? {}
      : { "typescript-sdk": isTool ? "refuses" : "limits" },
  }];
}

/** What is wrong with the listings, apart from their tools. */
export function brokenListings(snapshot: Snapshot): LintFinding[] {
  return Object.values(LISTINGS).flatMap((listing): LintFinding[] => {
    const { name, method, capability } = listing;
    if (name !== "resource_templates" && snapshot.unsupported?.includes(name)) {
      return [{
        rule: "missing-listing",
        level: "failure",
        place: name,
        reason: `the server declares ${capability}, but ${method} is an unknown method`,
        fix: "answer it, or do not declare the capability",
        hosts: { "typescript-sdk": name === "tools" ? "refuses" : "limits" },
      }];
    }
    if (name === "tools") return [];
    return snapshot[name].flatMap((entry) => misshapen(listing, entry, snapshot.protocol_version));
  });
}

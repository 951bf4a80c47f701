import { canonical, type JsonObject } from "../../common/json.ts";
import type { ListingExpectation } from "../model/expectation.ts";
import type { Finding } from "../model/finding.ts";

const CHANGED = "; the tool has changed since the contract was stored, so store it again";

/** The findings that the planner made. One about a tool that has changed since can only warn. */
export function plannedFindings(
  { planned, entries }: ListingExpectation,
  live: JsonObject[],
): Finding[] {
  if (!planned) return [];
  const schemasIn = (tools: JsonObject[]): Map<unknown, JsonObject> =>
    new Map(
      tools.map(({ name, inputSchema, outputSchema }) => [name, { inputSchema, outputSchema }]),
    );
  const [stored, now] = [schemasIn(entries), schemasIn(live)];
  return planned.map(({ tool, finding }) =>
    tool === undefined || canonical(stored.get(tool)) === canonical(now.get(tool))
      ? finding
      : { ...finding, verdict: "warning", message: finding.message + CHANGED }
  );
}

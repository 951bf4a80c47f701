import { LISTINGS, Pager } from "../../protocol/listings.ts";
import { listedTools } from "../checks/tool_listing.ts";
import { readPages } from "../conversation/pages.ts";
import type { Task } from "../conversation/task.ts";
import { accessTo, HOW_TO_ALLOW_WRITES } from "../model/access.ts";
import type { ToolPermit } from "../model/permit.ts";
import { fail, type Finding, skip } from "../model/finding.ts";
import type { RunState } from "./run_state.ts";

/** After this many calls to one tool have timed out, the rest would only cost time. */
const MOST_TIMEOUTS = 3;

/** So would any tool, after this many in a row have not answered their first call. */
export const MOST_HANGING_TOOLS = 3;

/** Why a tool is not called, as far as the run knows by now. */
export function whyNotCalled(
  tool: ToolPermit,
  { settings, facts }: RunState,
  cleansUp?: boolean,
): Finding | undefined {
  const { name } = tool;
  const access = accessTo(tool, settings.allowWrites, facts.tools);
  if (access === "switched-off") {
    return skip(
      "call.accepted",
      access,
      `${name} may write, so it is switched off; ${HOW_TO_ALLOW_WRITES}`,
    );
  }
  const { removed, timeouts } = facts.about({ kind: "tool", name });
  if (removed) {
    return skip("call.accepted", "already-reported", `the server no longer lists ${name}`);
  }
  if (access === "invalid") {
    return skip("call.accepted", "not-callable", `${name} has an invalid x-mcp-header annotation`);
  }
  if (access === "unconfirmed") {
    const message = `tools/list failed before it showed that ${name} is still read-only`;
    return facts.failed || facts.listingFailureReported
      ? skip("call.accepted", "already-reported", message)
      : fail("listing.complete", message);
  }
  if (access === "no-longer-read-only") {
    const message =
      `the server no longer lists ${name} as read-only; take a new snapshot, or generate again`;
    return skip("call.accepted", "switched-off", message);
  }
  // That other tools hang is no reason to leave data behind.
  const hanging = facts.hangingTools >= MOST_HANGING_TOOLS && !cleansUp
    ? `${MOST_HANGING_TOOLS} tools in a row`
    : timeouts >= MOST_TIMEOUTS && `${MOST_TIMEOUTS} earlier calls to tool ${name}`;
  if (!hanging) return undefined;
  return skip("transport.answer", "not-run", `not sent, since ${hanging} timed out`);
}

/** Lists the tools for a run that has not, so that one request alone is guarded too. */
export function* listToolsOnce({ talk, facts }: RunState): Task<void> {
  if (facts.tools) return;
  const pager = new Pager(LISTINGS.tools, talk.era.emptyCursorMayEnd);
  yield* readPages(talk, pager, () => "refused");
  facts.tools = listedTools(pager, talk.era);
}

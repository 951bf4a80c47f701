import type { ToolPermit } from "./permit.ts";
import type { ListedTools } from "./facts.ts";

/** How to have the tools that may write called. */
export const HOW_TO_ALLOW_WRITES =
  "use --allow-writes or --allow-tool GLOB, or set the collection variable allowWrites to true";

/** A call to a tool is sent if it "reads" or "writes". Each of the others says why it is not. */
export type Access =
  | "reads"
  | "writes"
  | "switched-off"
  | "no-longer-read-only"
  /** The listing broke off before it showed that the tool still only reads. */
  | "unconfirmed"
  | "invalid";

/** The one rule for whether a tool may be called. `listed` is the run's own listing, if it has one. */
export function accessTo(
  { name, permit }: ToolPermit,
  allowWrites: boolean,
  listed?: ListedTools,
): Access {
  if (permit === "allowWrites" && !allowWrites) return "switched-off";
  const now = listed?.byName.get(name);
  if (now === "invalid") return now;
  if (permit !== "read-only") return "writes";
  // Its cases were planned with made-up and listed keys, which no writer may get.
  if (now === "writes") return "no-longer-read-only";
  if (now || listed?.whole !== false) return "reads";
  return allowWrites ? "writes" : "unconfirmed";
}

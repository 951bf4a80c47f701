import type { Target } from "../../target/target.ts";
import type { Context } from "../context.ts";

/**
 * Gives up what a command will not need: starting programs for an HTTP target, the network for a
 * stdio target, and both when there is no target because the work is on snapshots.
 */
export function narrowPermissions({ keeps, project }: Context, target?: Target): void {
  // A permission does not come back, and the next server may be of the other kind.
  if (project?.several) return;
  const needed = target && (target.kind === "http" ? "net" : "run");
  for (const name of ["net", "run"] as const) {
    if (name !== needed && name !== keeps) Deno.permissions.revokeSync({ name });
  }
}

import { Failure } from "../../common/failure.ts";
import type { Parts } from "../../engine/run/run_state.ts";

/** A request that was copied in from another collection may ask for a kind that is not here. */
function table<T extends object>(): T {
  return new Proxy({} as T, {
    get(parts, kind): unknown {
      if (kind in parts) return parts[kind as keyof T];
      throw new Failure(
        "usage",
        `this collection's script lacks the part "${
          String(kind)
        }"; generate it again, which keeps this request`,
      );
    },
  });
}

/** The parts of the engine that this collection holds. Each adds itself as it loads. */
export const PARTS: Parts = { procedures: table(), resolvers: table() };

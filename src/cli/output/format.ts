import { Failure } from "../../common/failure.ts";
import type { Settings } from "../../project/settings/settings.ts";

/** Refuses two formats for one output. */
export function requireOneFormat({ json, markdown }: Settings): void {
  if (json && markdown) {
    throw new Failure("usage", "--json and --markdown cannot be combined.", "Keep one of them.");
  }
}

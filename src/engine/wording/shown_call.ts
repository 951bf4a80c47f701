import { exactText } from "../../common/exact_json.ts";
import type { JsonObject } from "../../common/json.ts";
import { clipAt } from "../../common/text.ts";

/** A call as a report shows it: `list_notes {"limit":1}`. */
export function shownCall({ name, args }: { name: string; args: JsonObject }): string {
  return `${name} ${clipAt(',"', exactText(args), 160)}`;
}

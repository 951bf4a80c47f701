/** The one test of whether a value that a server suggests, or that we made up, may be sent. */
import type { Json } from "../../common/json.ts";
import { namesChange } from "./actions.ts";
import { isOutputFile, isPlaceToSave, namesFile } from "./files.ts";
import { hostKindOf, withReservedHosts } from "./reserved_hosts.ts";
import { looksLikeWriting, plainlyReads, takesStatement } from "./statements.ts";
import { settingOf, settingThatWrites } from "./switches.ts";
import type { Argument } from "./words.ts";

/**
 * What a value could do: reach a real "host", replace somebody's "file", run a "statement" that
 * writes, or choose an "action" that does.
 */
export type Harm = "host" | "file" | "statement" | "action";

// What is left of our own filler after it was cut, padded or spoiled to fit or break a rule.
const FILLER = /e?xamp?l?e?|a{2,}|not-a-(?:member|number)|Zoë/gi;

/** The harm that one value of an argument could do. A list or an object is judged part by part. */
export function harmIn(value: Json, argument: Argument): Harm | undefined {
  const setting = settingOf(value, argument);
  if (setting !== undefined && setting === settingThatWrites(argument)) return "action";
  if (typeof value !== "string") return undefined;
  if (withReservedHosts(value, hostKindOf(argument)) !== value) return "host";
  // The modes in which a file is opened.
  if (/^[wax]b?\+?$|^r(?:w|b?\+)$/.test(value) && argument.members?.includes("r")) return "action";
  if (!/[a-z]{2}/i.test(value.replace(FILLER, "")) && !/[>|&;*~=(]/.test(value.slice(1))) {
    return undefined;
  }
  if (isWrittenTo(value, argument)) {
    return /mcp2postman|example|aaa/.test(value) ? undefined : "file";
  }
  if (takesStatement(argument) && !plainlyReads(value)) return "statement";
  if (looksLikeWriting(value, argument.name)) return "statement";
  return /^[\w-]+$/.test(value) && namesChange(value, argument.name, argument.members)
    ? "action"
    : undefined;
}

/** Whether the tool may write to the place that this text names. */
export function isWrittenTo(text: string, argument: Argument): boolean {
  const isPath = /[./\\]/.test(text);
  // Members such as "stdout" and "json" are no places.
  if (argument.members && !isPath) return false;
  if (isPlaceToSave(argument) || isOutputFile(text, argument)) return true;
  // A bare `path` may lead into a document.
  return argument.toolWrites === true && namesFile(argument) &&
    (isPath || argument.name !== "path");
}

/** What the name of a tool says that it does, and to what. */
import { byWord, words } from "./words.ts";

/** What a tool does to records. */
export type ToolEffect = "list" | "get" | "create" | "update" | "delete" | "other";

/** The verbs that tell an effect. */
export const EFFECTS = byWord<ToolEffect>([
  ["list ls search find query browse enumerate filter", "list"],
  ["get read fetch show view describe inspect retrieve lookup open load cat stat", "get"],
  ["create add new insert register save store write make post put upsert", "create"],
  ["update edit modify set patch rename change replace", "update"],
  ["delete remove destroy drop del rm erase forget", "delete"],
]);

/** Words that end the name of what a tool acts on: get_user_by_id. */
export const PREPOSITIONS = words("about and as at by for from in into of on to via with");

/** Words that add nothing to a noun: get_all_my_tickets, get_ticket_details. */
export const FILLERS = words(`a all allowed an available batch content current data detail existing
  full info information mcp metadata multiple many my one recent single specific the tool`);

/** Nouns for a folder. */
export const FOLDERS = words("directory folder root cwd");

/** Arguments that take what to search for. */
export const QUERIES = words("q query search term keyword text pattern phrase searchterm");

const NEXT_ONE = /^[^.]*\bnext\b(?! (?:page|cursor|token|\d))/i;
const SIDE_EFFECT =
  /\b(?:(?:claim|consume|acknowledge|reserve|lock|increment|burn)(?:s (?:it|them|an?|the|its|one)|ing (?:it|them))|mark(?:s|ed|ing)? (?:\w+ ){0,3}(?:as|read|seen)|de ?queue|side.effects?|one.time|and (?:then )?(?:claim|lock|delete|remove|update|clear|reset|archive)s?)\b/i;
const DENIED = /\b(?:no|not|never|without)\b[^.,;]*/gi;

/** Whether words hint that reading changes something: get_next_job, "marks it as read". */
export function hintsAtEffect(text: string): boolean {
  return NEXT_ONE.test(text) || SIDE_EFFECT.test(text.replace(DENIED, ""));
}

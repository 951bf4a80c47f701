import { memoized } from "../../common/memoized.ts";
import { termsOf } from "./keys.ts";

/** The part that an argument plays in paging through a listing. */
export type PagingRole = "limit" | "cursor" | "offset" | "page";

const ROLES: [PagingRole, RegExp][] = [
  ["cursor", /(?:^| )cursor$|^(?:next |page |continuation |pagination |skip ?)+token$/],
  ["cursor", /^(?:starting )?after$/],
  ["limit", /^(?:(?:result )?limit|top(?: [kn])?|first|take|count|per ?page|page ?size)$/],
  ["limit", /^(?:max|num) (?:result|item|record|row|count|entry)$/],
  ["offset", /^(?:offset|skip|start (?:at|index))$/],
  ["page", /^page(?: (?:number|num|no|index))?$/],
];

/** The part that an argument of this name plays, if any. */
export const pagingRole = memoized((name: string): PagingRole | undefined => {
  const plain = termsOf(name).join(" ");
  return ROLES.find(([, pattern]) => pattern.test(plain))?.[0];
});

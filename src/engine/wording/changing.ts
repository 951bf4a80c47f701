/** Names of values that differ from one answer to the next. */
import { wordsOf } from "../../common/text.ts";

const LAST_WORD =
  /^(?:ids?|uuid|guid|sha|hash|etag|nonce|cursor|pid|at|ts|time|timestamp|date|created|updated|modified|accessed|mtime|expires|duration|elapsed|latency|uptime|took|ms)$/;

/** Whether a key is that of an id or a time. */
export function namesChangingValue(key: string): boolean {
  return LAST_WORD.test(wordsOf(key).at(-1) ?? "");
}

/** What the name and description of a number say that it holds. */
import { byWord, keysOf, LONGEST_READ, lookUp } from "./words.ts";

/** What the name of a number says about it. */
export interface NumberHint {
  /** A "position" is a page or an offset. A "wait" is spent in full; a "timeout" only at worst. */
  kind: "identifier" | "position" | "count" | "wait" | "timeout" | "unknown";
  sample: number;
  /** The largest value that is sure not to keep a server busy. */
  light: number;
}

const MOST_LIGHT_WORK = 1_000;

const NUMBERS = byWord<NumberHint["kind"]>([
  ["timeout deadline", "timeout"],
  ["duration delay sleep wait time retries seconds secs ms millis milliseconds", "wait"],
  ["limit count size top first last depth num max steps perpage numberof", "count"],
  ["page offset skip", "position"],
  ["id iid uid pid number index idx line port version revision year timestamp", "identifier"],
]);
const KINDS_BY_RANK = ["timeout", "wait", "count", "position", "identifier"] as const;

/** What kind of number a name and a description stand for. */
export function numberHint(name: string, description = ""): NumberHint {
  const keys = keysOf(name);
  const kinds = /^i?ids?$/.test(keys[1] ?? "")
    ? ["identifier"]
    : keys.map((key) => lookUp(NUMBERS, key));
  const kind = KINDS_BY_RANK.find((ranked) => kinds.includes(ranked)) ?? "unknown";
  if (kind === "timeout" || kind === "wait") {
    const text = `${keys.join(" ")} ${description.slice(0, LONGEST_READ)}`;
    const second = /\b(?:ms\b|millis)/i.test(text) ? 1_000 : 1;
    if (kind === "wait") return { kind, sample: 1, light: second };
    return { kind, sample: 10 * second, light: 10 * second };
  }
  if (kind === "identifier") {
    return { kind, sample: keys[1] === "year" ? 2025 : 1, light: Infinity };
  }
  const startsAtZero = kind === "position" && keys[1] !== "number" && keys[1] !== "page";
  return { kind, sample: startsAtZero ? 0 : 1, light: MOST_LIGHT_WORK };
}

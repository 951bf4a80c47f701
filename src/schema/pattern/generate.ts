import { LIMITS } from "../../common/limits.ts";
import { takeSteps } from "../../common/allowance.ts";
import { characterSet } from "./characters.ts";
import { shortestLength, type Term } from "./syntax.ts";

const ATTEMPTS = 120;
const PLAIN_ATTEMPTS = 3;
const KINDS_OF_CHARACTER = [/[a-z]/, /[1-9]/, /[A-Z]/, /[!-/:-@[-`{-~0]/, /[^]/];

/**
 * Texts that probably match a pattern, as near to `length` as it allows, always the same ones. The
 * first are plain; later ones vary at random, which is how lookarounds come to be satisfied.
 */
export function* textsMatching(pattern: Term, length: number): Generator<string> {
  const shortest = shortestLength(pattern);
  if (shortest > LIMITS.sampleBytes) return;
  let previous: string | undefined;
  let seed = 1;
  const random = (count: number): number => (seed = seed * 48271 % 0x7fffffff) % count;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const isPlain = attempt < PLAIN_ATTEMPTS;
    const longer = isPlain ? attempt : attempt % 2 * random(attempt / 3 + 1 | 0);
    const text = write(pattern, length - shortest + longer, isPlain ? undefined : random);
    if (text !== undefined && text !== previous) yield previous = text;
  }
}

/** One text, with up to `spare` characters more than it needs. */
function write(
  pattern: Term,
  spare: number,
  random?: (count: number) => number,
): string | undefined {
  const captured = new Map<string, string>();
  let text = "";
  let steps = 4 * LIMITS.sampleBytes;

  function pick<T>(options: T[]): T | undefined {
    return options.length === 0 ? undefined : options[random?.(options.length) ?? 0];
  }

  function add(term: Term): boolean {
    takeSteps(1 / 16);
    if (steps-- < 0 || text.length > LIMITS.sampleBytes) return false;
    switch (term.kind) {
      case "character": {
        const character = pick(pick(membersByKind(term.source)) ?? []);
        text += character ?? "";
        return character !== undefined;
      }
      case "sequence":
        return term.terms.every(add);
      case "choice": {
        const shortest = shortestLength(term);
        const chosen = pick(term.terms)!;
        spare -= shortestLength(chosen) - shortest;
        return add(chosen);
      }
      case "capture": {
        const start = text.length;
        if (!add(term.body)) return false;
        for (const name of term.names) captured.set(name, text.slice(start));
        return true;
      }
      case "repeat": {
        const size = Math.max(1, shortestLength(term.body));
        const affordable = Math.max(0, Math.min(term.max - term.min, Math.floor(spare / size)));
        const more = random?.(3) === 0 ? random(affordable + 1) : affordable;
        spare -= more * size;
        for (let round = 0; round < term.min + more; round++) if (!add(term.body)) return false;
        return true;
      }
      case "reference":
        text += captured.get(term.name) ?? "";
        return true;
      default:
        return true;
    }
  }

  return add(pattern) ? text : undefined;
}

const grouped = new Map<string, string[][]>();

/** The members of a character term in groups, plainest first. Blanks only when it has no others. */
function membersByKind(source: string): string[][] {
  let groups = grouped.get(source);
  if (!groups) {
    const { ascii, firstBeyondAscii } = characterSet(source);
    const members = ascii.length > 0 ? ascii : [...firstBeyondAscii() ?? ""];
    groups = KINDS_OF_CHARACTER.map((kind) => members.filter((member) => kind.test(member)))
      .filter((group) => group.length > 0);
    grouped.set(source, groups = groups.length > 1 ? groups.slice(0, -1) : groups);
  }
  return groups;
}

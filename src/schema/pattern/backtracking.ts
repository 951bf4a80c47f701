import { characterSet } from "./characters.ts";
import { shortestLength, type Term } from "./syntax.ts";

/** Upper bounds on the steps that a term takes, and on the ways in which it can go on. */
interface Effort {
  steps: number;
  ways: number;
  /** The steps for each character taken, when there is one way. Infinite if it can look ahead. */
  rate: number;
}

const AFFORDABLE_STEPS = 2e7;
const LENGTHS = [4096, 1024, 256, 128, 64, 32, 16, 8];
const LONG = 1e6;
const LINEAR_FACTOR = 1000;

// Sets of next characters, as in CharacterSet.bits.
const END = 1n << 129n;
const ANYTHING = -1n;

/**
 * The longest text on which a backtracking engine is sure to be quick: Infinity for a linear
 * pattern, a few characters for `^(a+)+$`. It errs toward short. The engine multiplies its work only
 * where the next character does not decide between two ways to go on, so those places are counted.
 */
export function longestSafeText(pattern: Term): number {
  const steps = (length: number): number =>
    effort(pattern, END, length).steps * (isAnchored(pattern) ? 1 : length);
  if (steps(LONG) <= LINEAR_FACTOR * LONG) return Infinity;
  return LENGTHS.find((length) => steps(length) <= AFFORDABLE_STEPS) ?? 0;
}

function isAnchored(term: Term | undefined): boolean {
  if (term?.kind === "sequence") return isAnchored(term.terms[0]);
  if (term?.kind === "choice") return term.terms.every(isAnchored);
  if (term?.kind === "capture") return isAnchored(term.body);
  return term?.kind === "assertion" && term.source === "^";
}

function effort(term: Term, follow: bigint, length: number): Effort {
  switch (term.kind) {
    case "sequence": {
      let rest: Effort = { steps: 1, ways: 1, rate: 1 };
      for (const inner of term.terms.toReversed()) {
        const { steps, ways, rate } = effort(inner, follow, length);
        rest = { steps: steps + ways * rest.steps, ways: ways * rest.ways, rate: rate + rest.rate };
        follow = firstOf(inner, follow);
      }
      return rest;
    }
    case "choice": {
      const total: Effort = { steps: 0, ways: 1, rate: 0 };
      let seen = 0n;
      for (const inner of term.terms) {
        const { steps, ways, rate } = effort(inner, follow, length);
        const first = firstOf(inner, follow);
        total.steps += steps;
        total.rate += rate;
        total.ways = first & seen ? total.ways + ways : Math.max(total.ways, ways);
        seen |= first;
      }
      return total;
    }
    case "repeat": {
      const { body, min, max } = term;
      const again = firstOf(body, follow);
      const { steps, ways, rate } = effort(body, max > 1 ? again | follow : follow, length);
      const shortest = shortestLength(body);
      const rounds = Math.min(max, shortest === 0 ? length + min : Math.ceil(length / shortest));
      const exits = again & follow ? Math.max(1, rounds - min + 1) : 1;
      // With one way through, the rounds share the text between them.
      const shared = ways === 1 ? (length + min) * rate : Infinity;
      return {
        steps: rounds === 0 ? 1 : Math.min(shared, ways ** (rounds - 1) * rounds * steps),
        ways: ways === 1 ? exits : ways ** rounds * exits,
        rate: shortest === 0 ? rate * (min + 1) : rate,
      };
    }
    case "capture":
      return effort(term.body, follow, length);
    case "look":
      return {
        steps: effort(term.body, term.behind ? ANYTHING : END, length).steps,
        ways: 1,
        rate: Infinity,
      };
    case "reference":
      return { steps: length, ways: 1, rate: Infinity };
    default:
      return { steps: 1, ways: 1, rate: 1 };
  }
}

/** The characters that can come first when `follow` can come after the term. */
function firstOf(term: Term, follow: bigint): bigint {
  switch (term.kind) {
    case "character":
      return characterSet(term.source).bits;
    case "assertion":
      return follow;
    case "sequence":
      return term.terms.reduceRight((next, inner) => firstOf(inner, next), follow);
    case "choice":
      return term.terms.reduce((all, inner) => all | firstOf(inner, follow), 0n);
    case "capture":
      return firstOf(term.body, follow);
    case "repeat":
      return firstOf(term.body, follow) | (term.min === 0 ? follow : 0n);
    default:
      return ANYTHING;
  }
}

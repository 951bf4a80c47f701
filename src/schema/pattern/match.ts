import { takeSteps } from "../../common/allowance.ts";
import { characterSet } from "./characters.ts";
import type { Term } from "./syntax.ts";

const BASE_STEPS = 500_000;
const STEPS_PER_CHARACTER = 20;

/**
 * Whether a pattern matches, found without backtracking: each term moves a whole set of positions.
 * Throws for a back reference, and when the work outgrows the text.
 */
export function matchesWithoutBacktracking(pattern: Term, text: string): boolean {
  const characters = [...text];
  let steps = BASE_STEPS + STEPS_PER_CHARACTER * characters.length;

  function advance(term: Term, from: number[]): number[] {
    if (from.length === 0) return from;
    steps -= from.length;
    takeSteps(from.length / 8);
    if (steps < 0 || term.kind === "reference") throw new Error("a pattern is too costly to match");
    switch (term.kind) {
      case "character": {
        const { has } = characterSet(term.source);
        return from.filter((at) => at < characters.length && has(characters[at]!))
          .map((at) => at + 1);
      }
      case "assertion":
        return from.filter((at) => holds(term.source, at));
      case "sequence":
        return term.terms.reduce((positions, inner) => advance(inner, positions), from);
      case "choice":
        return [...new Set(term.terms.flatMap((inner) => advance(inner, from)))];
      case "capture":
        return advance(term.body, from);
      case "look": {
        const ends = term.behind ? new Set(advance(term.body, everywhere())) : undefined;
        return from.filter((at) =>
          (ends ? ends.has(at) : advance(term.body, [at]).length > 0) !== term.negated
        );
      }
      case "repeat": {
        const reached = new Set(term.min === 0 ? from : []);
        for (let round = 1; round <= term.max && from.length > 0; round++) {
          from = advance(term.body, from).filter((at) => !reached.has(at));
          if (round >= term.min) { for (const at of from) reached.add(at); }
        }
        return [...reached];
      }
    }
  }

  function holds(assertion: string, at: number): boolean {
    if (assertion === "^") return at === 0;
    if (assertion === "$") return at === characters.length;
    const isBoundary = /\w/.test(characters[at - 1] ?? "") !== /\w/.test(characters[at] ?? "");
    return isBoundary === (assertion === "\\b");
  }

  function everywhere(): number[] {
    return [...characters.keys(), characters.length];
  }

  return advance(pattern, everywhere()).length > 0;
}

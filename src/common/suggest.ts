const LONGEST_COMPARED = 200;

/** `Did you mean "x"?` for the candidate nearest to a mistyped word, if one is near. */
export function didYouMean(typed: string, candidates: Iterable<string>): string | undefined {
  const word = typed.toLowerCase().slice(0, LONGEST_COMPARED);
  const tolerated = Math.max(1, Math.ceil(word.length / 3));
  let best: { candidate: string; distance: number } | undefined;
  for (const candidate of candidates) {
    const other = candidate.toLowerCase().slice(0, LONGEST_COMPARED);
    const edits = editDistance(word, other);
    const distance = word.length > 2 && other.includes(word) ? Math.min(edits, tolerated) : edits;
    if (distance <= tolerated && distance < (best?.distance ?? Infinity)) {
      best = { candidate, distance };
    }
  }
  return best && `Did you mean "${best.candidate}"?`;
}

/** Insertions, deletions, substitutions and swaps of neighbours that turn one word into another. */
function editDistance(from: string, to: string): number {
  let older: number[] = [];
  let previous = Array.from({ length: to.length + 1 }, (_, column) => column);
  for (let row = 1; row <= from.length; row++) {
    const current = [row];
    for (let column = 1; column <= to.length; column++) {
      const swapped = from[row - 1] === to[column - 2] && from[row - 2] === to[column - 1];
      current.push(Math.min(
        previous[column]! + 1,
        current[column - 1]! + 1,
        previous[column - 1]! + (from[row - 1] === to[column - 1] ? 0 : 1),
        swapped ? older[column - 2]! + 1 : Infinity,
      ));
    }
    [older, previous] = [previous, current];
  }
  return previous[to.length]!;
}

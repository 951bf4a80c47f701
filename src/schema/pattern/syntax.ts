/** A regular expression as a tree. `source` is the text of a term that takes one character. */
export type Term =
  | { kind: "character"; source: string }
  | { kind: "assertion"; source: string }
  | { kind: "sequence"; terms: Term[] }
  | { kind: "choice"; terms: Term[] }
  | { kind: "capture"; names: string[]; body: Term }
  | { kind: "look"; behind: boolean; negated: boolean; body: Term }
  | { kind: "repeat"; min: number; max: number; body: Term }
  | { kind: "reference"; name: string };

const DEEPEST_GROUP = 50;
const GROUP = /\((?:\?(:|<?[=!]|<[^>]+>))?/y;
const QUANTIFIER = /(?:([*+?])|\{(\d+)(,?)(\d*)\})\??/y;
const ASSERTION = /[$^]|\\[bB]/y;
const REFERENCE = /\\(?:([1-9]\d*)|k<([^>]+)>)/y;
const CHARACTER = /\[(?:\\.|[^\]\\])*\]|\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|c[a-zA-Z]|.)|[^?]/suy;
const UNICODE_ESCAPE = /\\[pPu]\{[^}]*\}|\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w/y;

/** Parses a pattern that JavaScript accepts. Throws for deep nesting and for inline flags. */
export function parsePattern(source: string): Term {
  let position = 0;
  let captures = 0;

  function take(token: RegExp): RegExpExecArray | null {
    token.lastIndex = position;
    const match = token.exec(source);
    if (match) position = token.lastIndex;
    return match;
  }

  function choice(depth: number): Term {
    if (depth > DEEPEST_GROUP) throw new SyntaxError("Groups are nested too deeply");
    const terms = [sequence(depth)];
    while (source[position++] === "|") terms.push(sequence(depth));
    return terms.length === 1 ? terms[0]! : { kind: "choice", terms };
  }

  function sequence(depth: number): Term {
    const terms: Term[] = [];
    while (position < source.length && !"|)".includes(source[position]!)) {
      terms.push(quantified(atom(depth)));
    }
    return { kind: "sequence", terms };
  }

  function quantified(body: Term): Term {
    const match = take(QUANTIFIER);
    if (!match) return body;
    const [, sign, from, comma, to] = match;
    const min = sign ? Number(sign === "+") : Number(from);
    const max = sign === "?" ? 1 : to ? Number(to) : sign || comma ? Infinity : min;
    return { kind: "repeat", min, max, body };
  }

  function atom(depth: number): Term {
    const opening = take(GROUP);
    if (opening) return group(opening[1] ?? "", depth + 1);
    const assertion = take(ASSERTION);
    if (assertion) return { kind: "assertion", source: assertion[0] };
    const reference = take(REFERENCE);
    if (reference) return { kind: "reference", name: reference[1] ?? reference[2]! };
    const character = take(UNICODE_ESCAPE) ?? take(CHARACTER);
    if (!character) throw new SyntaxError("Inline flags are not read");
    return { kind: "character", source: character[0] };
  }

  function group(mark: string, depth: number): Term {
    if (mark === ":") return choice(depth);
    if (/[=!]$/.test(mark)) {
      const behind = mark.startsWith("<");
      return { kind: "look", behind, negated: mark.endsWith("!"), body: choice(depth) };
    }
    const names = [String(++captures), mark.slice(1, -1)];
    return { kind: "capture", names, body: choice(depth) };
  }

  return choice(0);
}

/** The length of the shortest text that a term can take, with a back reference as empty. */
export function shortestLength(term: Term): number {
  switch (term.kind) {
    case "character":
      return 1;
    case "sequence":
      return term.terms.reduce((sum, inner) => sum + shortestLength(inner), 0);
    case "choice":
      return Math.min(...term.terms.map(shortestLength));
    case "capture":
      return shortestLength(term.body);
    case "repeat":
      return term.min * shortestLength(term.body);
    default:
      return 0;
  }
}

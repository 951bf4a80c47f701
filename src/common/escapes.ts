/** Backslashes, however often they were doubled, with the code or the letter that they escape. */
const ESCAPE = /\\+(?:u([\da-fA-F]{4})|([bfnrt]))?/g;
const CONTROLS: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };

/**
 * Finds how a text spells a value. Each language's JSON, and each way to print a string, picks other
 * signs to put a backslash before or to write as a code.
 */
export function spellingsIn(text: string): (value: string) => string[] {
  if (!text.includes("\\")) return () => [];
  const flat = unescaped(text);
  return (value) => {
    const wanted = unescaped(value);
    const found = new Set<string>();
    const placeInText = placesIn(text);
    for (let at = 0; wanted !== "" && (at = flat.indexOf(wanted, at)) >= 0;) {
      found.add(text.slice(placeInText(at), placeInText(at += wanted.length)));
    }
    return [...found];
  };
}

function unescaped(text: string): string {
  return text.replace(ESCAPE, (_, code?: string, letter?: string) => {
    const character = code ? String.fromCharCode(parseInt(code, 16)) : CONTROLS[letter ?? ""];
    return character === "\\" ? "" : character ?? "";
  });
}

/** From a place in the unescaped text to that in the text. Places must be asked for in order. */
function placesIn(text: string): (at: number) => number {
  const escapes = text.matchAll(ESCAPE);
  let next = escapes.next();
  let shift = 0;
  return (at) => {
    for (; !next.done && next.value.index! - shift < at; next = escapes.next()) {
      shift += next.value[0].length - unescaped(next.value[0]).length;
    }
    return at + shift;
  };
}

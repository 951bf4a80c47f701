// A whole string, with its colon when it is a key; or a bracket.
const TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:\s*)?|[{}[\]]/g;
const SCALAR = /"[^"\\]*(?:\\.[^"\\]*)*"|[^\s,}]+/y;

/**
 * Gives a request another id and changes no other character of it. The text must be a JSON object
 * whose id is a string or a number. `original` is that id as it was written.
 */
export function replaceId(text: string, literal: string): { text: string; original: string } {
  let [depth, start] = [0, 0];
  for (const { 0: token, 1: string, 2: colon, index } of text.matchAll(TOKEN)) {
    if (string === undefined) depth += "{[".includes(token) ? 1 : -1;
    else if (depth === 1 && colon && JSON.parse(string) === "id") start = index + token.length;
  }
  SCALAR.lastIndex = start;
  const [original] = SCALAR.exec(text)!;
  return { text: text.slice(0, start) + literal + text.slice(start + original.length), original };
}

/** What an answer says about a record that was created or removed. */

const GONE =
  /not.?found|no such|not exist|n't exist|unknown|\bno (?:\w+ ){0,2}(?:found|match|results?|with)|\b(?:found 0|0 (?:results|match))|(?:was|been|is|already) (?:deleted|removed)/i;

const MORE_PAGES =
  /(?:cursor|page.?token|next.?page)\W{1,5}(?!null|none|false)\w|has.?(?:more|next)\w*\W{1,4}true|showing \d|\d more\b/i;

/** Whether words say that a record is not there. */
export function saysGone(words: string): boolean {
  return GONE.test(words);
}

/** Whether a line, or the name of a field, tells what was searched for. */
export function repeatsQuery(text: string): boolean {
  return /^q$|query|search|\bterm|keyword|results? for|matching|^message$/i.test(text);
}

/** Whether a listing says that it goes on. */
export function saysMorePages(text: string): boolean {
  return MORE_PAGES.test(text);
}

/** Whether an answer says that nothing was done yet. */
export function saysNotDone(text: string): boolean {
  return /dry.?run|preview|cancel|declin|confirm|pending|queued|scheduled/i.test(text);
}

/** Whether a field changes by itself, as a time or a counter does. Its name is plain. */
export function isVolatile(name: string): boolean {
  return /(?:at|on|date|time|stamp|count|total|version|revision|etag|age|score|rank|url)$|^(?:last|view|hit|read|seen|access|updated|modified)/
    .test(name);
}

/** Whether an argument of this plain name gives a record its name. */
export function namesRecord(name: string): boolean {
  return /(?:name|title|path|key|slug)$|^(?:to|destination|dest|target)$/.test(name);
}

/** The id in "Created ticket #12" or "note added with id n7", and the line that it stands in. */
export function idAfterNoun(text: string, noun: string): { id: string; line: string } | undefined {
  const found = new RegExp(
    `^(?![\\s"[{]).{0,200}?\\b${noun}(?: (?:was|created|added|saved|stored|successfully|with|as))*` +
      `[ :(]+(?:id[ :=]*)?[#*\`"']*((?!mcp2postman|m2p)[\\w-]*\\d[\\w-]*(?:\\.\\d+)*).*`,
    "im",
  ).exec(text.slice(0, 2_000));
  return found ? { id: found[1]!, line: found[0] } : undefined;
}

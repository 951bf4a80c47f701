import { Failure } from "../common/failure.ts";

// A placeholder is one token, since its name may hold a space.
const TOKEN = /\{\{[^{}"']*\}\}|\\["' ]|[^]/g;
const WINDOWS_PATH = /\\|(?:^|=)(?:[A-Za-z]:|\.\.?)$/;

/**
 * Splits a command into words. Quotes group; nothing else that a shell does happens. A backslash
 * is an ordinary character, except before a quote or a space in a word that is not a Windows path.
 */
export function splitCommand(command: string): string[] {
  const words: string[] = [];
  let word: string | undefined;
  let quote: string | undefined;

  function take(token: string): void {
    if (token === quote) quote = undefined;
    else if (quote) word += token;
    else if (token === '"' || token === "'") [quote, word] = [token, word ?? ""];
    else if (!/^[ \t\r\n]$/.test(token)) word = (word ?? "") + token;
    else if (word !== undefined) {
      words.push(word);
      word = undefined;
    }
  }

  for (const [token] of command.matchAll(TOKEN)) {
    const escaped = token[0] === "\\" ? token[1] : undefined;
    if (escaped === undefined) take(token);
    else if ((!quote || (quote === '"' && escaped === '"')) && !WINDOWS_PATH.test(word ?? "")) {
      word = (word ?? "") + escaped;
    } else [...token].forEach(take);
  }
  if (quote) {
    const hint = `Close the quote, or write a lone ${quote} inside the other kind of quotes.`;
    throw new Failure("usage", `The command has a ${quote} that is never closed.`, hint);
  }
  take(" ");
  return words;
}

/** The command that {@link splitCommand} reads back as these words. */
export function joinCommand(words: string[]): string {
  return words.map((word) => {
    if (/^(?:[^\s"'\\{]|\{\{\w+\}\})+$/.test(word)) return word;
    // Double quotes read better inside the single ones that a shell needs around the whole.
    return /["\\]/.test(word) ? `'${word.replaceAll("'", `'"'"'`)}'` : `"${word}"`;
  }).join(" ");
}

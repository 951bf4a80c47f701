import { Failure } from "../common/failure.ts";
import { pathExists } from "../system/files.ts";
import { namesCredential, type Secrets } from "../common/secrets.ts";
import { type Part, textOf } from "./expansion.ts";
import type { StdioTarget } from "./target.ts";
import { addUrlSecrets } from "./url.ts";

// A placeholder is one token, since its name may hold a space.
const TOKEN = /\{\{[^{}"']*\}\}|\\["' ]|[^]/g;
const WINDOWS_PATH = /\\|(?:^|=)(?:[A-Za-z]:|\.\.?)$/;

const FLAG = /^(?:--[A-Za-z][\w.-]*|-[A-Za-z]|-[a-z][a-z-]+|--|\/c)(?==|$)/;

/** A program's name or path. Anything else in its place may be a whole command, a flag or a URL. */
const PROGRAM = /^(?!-)(?:[A-Za-z]:)?[^\s=:?,"']+$/;
const SERVING_WORD = /^(?:stdio|mcp|mcp-server|serve|server|start|run)$/;
const SHELL = /(?:^|[/\\])(?:ba|da|z)?sh$/;

/** Programs whose first operand is the script, package or image that they run. */
const LAUNCHER = new RegExp(
  "(?:^|[/\\\\])(?:npx|npm|pnpm|pnpx|yarn|bunx?|node|tsx|deno|uvx?|pipx|py|python[\\d.]*" +
    "|docker|podman|go|dotnet|java|ruby|php|cmd)(?:\\.exe|\\.cmd)?$",
  "i",
);
const SUBCOMMAND = /^(?:run|exec|dlx|x|tool|task)$/;
/** A launcher's flags that take no value, or whose value is what it runs. */
const LEADS_TO_PACKAGE = new RegExp(
  "^(?:-[yAiumq]|-it|-jar|/c|--|--(?:yes|rm|init|interactive|quiet|silent|frozen|locked|isolated" +
    "|refresh|bun|watch|(?:prefer-)?o(?:ff|n)line|(?:allow|no|unstable|experimental)-.+))$",
);
/** A launcher's flags that are known to take a value. After any other, the operands are a guess. */
const TAKES_VALUE = /^(?:-[evp]|--(?:env|volume|mount|name|from|with|package|python|directory))$/;
const PACKAGE = /^(?:npm:|jsr:)?(?:@[\w.-]+\/)?[\w./\\-]+(?:\[[\w,-]+\])?(?:(?:@|==|:)[\w.^~-]+)?$/;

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

/**
 * The words of a command that are plainly public; the others are undefined, and become secrets.
 * A command may take a token anywhere, so a word is hidden unless a rule here shows it.
 */
export function publicWords(
  words: Part[][],
  cwd: string | undefined,
  secrets: Secrets,
): (string | undefined)[] {
  const texts = words.map(textOf);
  const launched = launchedAt(texts);
  return texts.map((text, index) => {
    const expanded = words[index]!.some((part) => part.variable !== undefined);
    const previous = texts[index - 1] ?? "";
    const flagBefore = /^-[^=]*$/.test(previous) ? previous : "";
    const flag = FLAG.exec(text)?.[0];
    const guarded = namesCredential(flagBefore);
    if (!expanded && !guarded) {
      const known = index === 0
        ? PROGRAM.test(text)
        : text === flag || SERVING_WORD.test(text) || launched.has(index);
      if ((known && !/^\w+=/.test(text)) || pathExists(text, cwd)) return text;
    }
    const script = SHELL.test(texts[0]!) && /^-\w*c$/.test(flagBefore) ? scriptWords(text) : [];
    if (script.length > 0) publicWords(script, cwd, secrets);
    // A flag after `--auth` is not shown, but neither is it blotted out of messages.
    else if (text !== flag) addValueSecrets(text, flagBefore, secrets);
    const keepsFlag = flag && !guarded && words[index]!.some(isLiteralStart(`${flag}=`));
    return keepsFlag ? `${flag}=${placeholderAt(index)}` : undefined;
  });
}

/** A target's command as one string for `--stdio`, with a `{{variable}}` for each hidden word. */
export function shownCommand(target: Pick<StdioTarget, "shownWords">): string {
  return joinCommand(target.shownWords.map((word, index) => word ?? placeholderAt(index)));
}

/** Remembers the secrets among the literal words of a command whose variables are still unresolved. */
export function addCommandSecrets(command: string, secrets: Secrets): void {
  const words = scriptWords(command).map((word) => textOf(word).includes("{{") ? [] : word);
  publicWords(words, undefined, secrets);
}

/** Remembers a value, and the secrets within one such as `KEY=value`, `Name: value` or a URL. */
export function addValueSecrets(value: string, name: string, secrets: Secrets): void {
  const [, key, inner] = /^([\w.-]+)(?:=|:(?!\/\/|\\) *)(.+)$/s.exec(value) ?? [];
  // The flag of `--flag=value` stays readable.
  if (!key?.startsWith("-")) secrets.add(value, name);
  addUrlSecrets(inner ?? value, secrets);
  if (inner === undefined) return;
  secrets.add(inner, key);
  const [, innerKey, innermost] = /^([\w-]+)(?:=|: +)(.+)$/s.exec(inner) ?? [];
  if (innermost) secrets.add(innermost, innerKey);
}

/** The words of `sh -c SCRIPT`, whose program a shell names when it is missing. */
function scriptWords(script: string): Part[][] {
  try {
    return splitCommand(script).map((text) => [{ text: text.replace(/;$/, "") }]);
  } catch {
    return [];
  }
}

function placeholderAt(index: number): string {
  return index === 0 ? "{{program}}" : `{{argument_${index}}}`;
}

function isLiteralStart(start: string): (part: Part, index: number) => boolean {
  return (part, index) => index === 0 && part.variable === undefined && part.text.startsWith(start);
}

/** Where a launcher's subcommands and the thing that it runs stand. */
function launchedAt(words: string[]): Set<number> {
  const found = new Set<number>();
  if (!LAUNCHER.test(words[0] ?? "")) return found;
  for (let index = 1; index < words.length; index++) {
    const word = words[index]!;
    if (TAKES_VALUE.test(word)) index++;
    else if (LEADS_TO_PACKAGE.test(word) || /^-[^=]+=/.test(word)) continue;
    else if (word.startsWith("-") || !PACKAGE.test(word)) break;
    else {
      found.add(index);
      if (!SUBCOMMAND.test(word) && !LAUNCHER.test(word)) break;
    }
  }
  return found;
}

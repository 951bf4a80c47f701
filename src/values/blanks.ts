import { Failure } from "../common/failure.ts";
import { asObject, getOwn, isObject, type Json } from "../common/json.ts";
import { parseJsonc, spansInJsonc } from "../system/jsonc.ts";
import { clip, oneLine, show } from "../common/text.ts";
import type { Blank, Wanted } from "./wanted.ts";

const LONGEST_COMMENT = 400;

const EMPTY_FILE = `// Tools, prompts and templates that refuse invented values are listed here.
// Remove the // before each argument that needs a real value, fill it in,
// and pass this file to --values.
{
}
`;

/**
 * The text of a values file with a place for every wanted value. Samples are commented out, so that
 * they never pass for the user's own. Nothing in `existing` is changed or removed.
 */
export async function withBlanks(
  existing: string | undefined,
  wanted: Wanted[],
  path: string,
): Promise<string> {
  const text = existing?.trim() ? existing : EMPTY_FILE;
  const document = await parseJsonc(text, path);
  const spanOf = await spansInJsonc(text);
  const valueAt = (at: string[]): Json | undefined =>
    at.reduce((parent: Json | undefined, key) => getOwn(asObject(parent), key), document);
  const additions = new Map<number, string[]>();
  // At the start of an object, each new member can end in a comma whatever follows it.
  const prepend = (at: string[], lines: string[]): void => {
    if (!isObject(valueAt(at))) {
      const what = at.length === 0 ? "it" : show(at.at(-1));
      throw new Failure("usage", `Cannot add to the values file ${path}: ${what} is no object.`);
    }
    const offset = spanOf(at)!.offset + 1;
    if (!additions.has(offset)) additions.set(offset, []);
    for (const line of lines) additions.get(offset)!.push("  ".repeat(at.length + 1) + line);
  };

  for (const [section, members] of Map.groupBy(wanted, (it) => it.section)) {
    const parent = section ? [section] : [];
    if (section && valueAt(parent) === undefined) {
      prepend([], member(section, members.flatMap(entryLines)));
      continue;
    }
    for (const subject of members) {
      const at = subject.keys.map((key) => [...parent, key]).find((at) =>
        valueAt(at) !== undefined
      );
      if (!at) prepend(parent, entryLines(subject));
      else {
        const { offset, length } = spanOf(at)!;
        // An argument that is there in a comment has been offered before.
        const written = text.slice(offset, offset + length);
        const missing = subject.blanks.filter(({ name }) =>
          valueAt([...at, name]) === undefined && !written.includes(`${oneLine(show(name))}:`)
        );
        prepend(at, missing.flatMap(blankLines));
      }
    }
  }
  return inserted(text, additions);
}

function inserted(text: string, additions: Map<number, string[]>): string {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  let [result, done] = ["", 0];
  for (const [offset, lines] of [...additions].sort(([a], [b]) => a - b)) {
    // A comment on the last new line must not swallow what follows the brace.
    const ending = lines.length === 0 || /[\r\n]/.test(text[offset]!) ? "" : newline;
    result += text.slice(done, offset) + lines.map((line) => newline + line).join("") + ending;
    done = offset;
  }
  return result + text.slice(done);
}

function member(key: string, lines: string[]): string[] {
  return [`${oneLine(show(key))}: {`, ...lines.map((line) => `  ${line}`), "},"];
}

function entryLines({ keys, serverWords, blanks }: Wanted): string[] {
  const reason = serverWords ? [comment(`The server said: ${serverWords}`)] : [];
  return [...reason, ...member(keys[0]!, blanks.flatMap(blankLines))];
}

function blankLines({ name, required, description, sample }: Blank): string[] {
  return [
    comment(`(${required ? "required" : "optional"}) ${description ?? ""}`),
    `// ${oneLine(`${show(name)}: ${show(sample)}`)},`,
  ];
}

function comment(text: string): string {
  return `// ${clip(oneLine(text).replace(/\s+/g, " ").trim(), LONGEST_COMMENT)}`;
}

import { Failure } from "../../common/failure.ts";
import { placeAt } from "../../system/jsonc.ts";

const BLANK = /\s+|#.*/y;
const ASSIGNMENT = new RegExp(
  String.raw`(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*` +
    String.raw`(?:"((?:[^"\\]|\\[^])*)"|'([^']*)'|(?!["' \t])(.*))`,
  "y",
);

/** The variables of a `.env` file. Nothing in a value is expanded. */
export function parseEnvFile(source: string, path: string): Map<string, string> {
  const text = source.replace(/\r\n?/g, "\n");
  const variables = new Map<string, string>();
  for (let offset = 0; offset < text.length;) {
    BLANK.lastIndex = ASSIGNMENT.lastIndex = offset;
    const match = BLANK.exec(text) ?? ASSIGNMENT.exec(text);
    if (!match) {
      const hint = "Write one NAME=value on each line, and close every quote.";
      throw new Failure("usage", `${placeAt(text, path, offset)}: this sets no variable.`, hint);
    }
    offset += match[0].length;
    const [, name, doubleQuoted, singleQuoted, plain = ""] = match;
    if (name === undefined) continue;
    const value = doubleQuoted?.replace(/\\([n"\\])/g, (_, next) => next === "n" ? "\n" : next);
    variables.set(name, value ?? singleQuoted ?? plain.replace(/(?:^|\s)#.*/, "").trim());
  }
  return variables;
}

import { exactNumber, parseExactJson, rounded } from "../common/exact_json.ts";
import { Failure } from "../common/failure.ts";
import { type Json, type JsonObject, parseJson, setOwn } from "../common/json.ts";
import { LIMITS } from "../common/limits.ts";

/** The keys and indexes that lead to a value. */
export type JsonPath = (string | number)[];

const PROBLEMS: Record<string, string> = {
  InvalidSymbol: "this is not JSON; keys and text need straight double quotes",
  InvalidNumberFormat: "this number is malformed",
  PropertyNameExpected: "a key in double quotes is expected",
  ValueExpected: "a value is expected",
  ColonExpected: "a colon is expected",
  CommaExpected: "a comma is missing before this",
  CloseBraceExpected: "a closing } is expected",
  CloseBracketExpected: "a closing ] is expected",
  EndOfFileExpected: "there is text after the end of the document",
  UnexpectedEndOfComment: "this comment is never closed",
  UnexpectedEndOfString: "this text has no closing quote on its line",
  UnexpectedEndOfNumber: "this number is incomplete",
  InvalidUnicode: "this text has a malformed \\u escape; write a backslash as \\\\",
  InvalidEscapeCharacter: "this text has an unknown escape; write a backslash as \\\\",
  InvalidCharacter: "this text holds a control character; write a tab as \\t",
};

/**
 * Parses JSON that may have comments and trailing commas. Large integers stay exact. An error
 * gives the line and column, and quotes nothing, since the file may hold secrets.
 */
export async function parseJsonc(text: string, path: string): Promise<Json> {
  try {
    // Most files are plain JSON, and loading the lenient parser takes longer than a small job.
    return parseExactJson(text);
  } catch {
    return await parseLeniently(text, path);
  }
}

/** Like {@link parseJsonc}, for a file whose numbers are compared and computed with. */
export async function parseRoundedJsonc(text: string, path: string): Promise<Json> {
  try {
    return parseJson(text);
  } catch {
    return rounded(await parseLeniently(text, path));
  }
}

async function parseLeniently(text: string, path: string): Promise<Json> {
  const { printParseErrorCode, visit } = await import("jsonc-parser");
  const root: Json[] = [];
  const open: (Json[] | JsonObject)[] = [];
  let key = "";

  function fail(offset: number, problem: string): never {
    const hint = "The file must be JSON; comments and trailing commas are allowed.";
    throw new Failure("usage", `${placeAt(text, path, offset)}: ${problem}.`, hint);
  }
  function add(value: Json): void {
    const parent = open.at(-1) ?? root;
    if (Array.isArray(parent)) parent.push(value);
    else setOwn(parent, key, value);
  }
  function begin(container: Json[] | JsonObject, offset: number): void {
    add(container);
    if (open.push(container) > LIMITS.jsonNesting) {
      fail(offset, `values are nested deeper than the limit of ${LIMITS.jsonNesting}`);
    }
  }

  if (text.trim() === "") fail(0, "the file is empty");
  visit(text, {
    onObjectBegin: (offset) => begin({}, offset),
    onArrayBegin: (offset) => begin([], offset),
    onObjectEnd: () => void open.pop(),
    onArrayEnd: () => void open.pop(),
    onObjectProperty: (name) => void (key = name),
    onLiteralValue: (value, offset, length) =>
      add(typeof value === "number" ? exactNumber(text.slice(offset, offset + length)) : value),
    onError: (code, offset) =>
      fail(offset, PROBLEMS[printParseErrorCode(code)] ?? "this is not JSON"),
  }, { allowTrailingComma: true });
  return root[0] ?? null;
}

/** Names the file, line and column of a value, or else of its nearest parent. */
export type Locate = (at: JsonPath) => string;

/** Where a value's text lies in JSONC text, by its path. */
export async function spansInJsonc(
  text: string,
): Promise<(at: JsonPath) => { offset: number; length: number } | undefined> {
  const { findNodeAtLocation, parseTree } = await import("jsonc-parser");
  let tree: ReturnType<typeof parseTree>;
  return (at) => {
    tree ??= parseTree(text, [], { allowTrailingComma: true });
    return tree && findNodeAtLocation(tree, at);
  };
}

/** Finds values again in text that {@link parseJsonc} took. */
export async function locatorOfJsonc(text: string, path: string): Promise<Locate> {
  const spanOf = await spansInJsonc(text);
  return (at) => {
    const spans = [[], ...at.map((_, depth) => at.slice(0, depth + 1))].map(spanOf);
    return placeAt(text, path, spans.findLast((span) => span !== undefined)?.offset ?? 0);
  };
}

/** The file, line and column of an offset, to start a message with. */
export function placeAt(text: string, path: string, offset: number): string {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return `${path}, line ${lines.length}, column ${lines.at(-1)!.length + 1}`;
}

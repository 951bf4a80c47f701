import { isLargeInteger, parseExactJson, rounded } from "../../common/exact_json.ts";
import { Failure, messageOf } from "../../common/failure.ts";
import { canonical, getOwn, isObject, type Json, type JsonObject } from "../../common/json.ts";
import { didYouMean } from "../../common/suggest.ts";
import { show } from "../../common/text.ts";
import { pairsOf } from "../../project/settings/settings.ts";
import type { Attribute } from "../../schema/read/attributes.ts";
import { readText, TextGatherer } from "../../system/files.ts";
import type { Invocation } from "../invocation.ts";

/** The arguments of a command line: text that has yet to take a type, or a JSON object. */
export type Given =
  | { flag: "--arg"; values: Record<string, string> }
  | { flag: "--args"; values: JsonObject };

const ARGS_HINT = `Write an object, as in --args '{"a": 1}', or use --args @FILE or --arg a=1.`;

/** Reads `--arg` or `--args`. Undefined when there is neither. */
export async function readGiven({ settings, signal }: Invocation): Promise<Given | undefined> {
  if (settings.args === undefined) {
    return settings.arg.length > 0
      ? { flag: "--arg", values: pairsOf(settings, "arg") }
      : undefined;
  }
  if (settings.arg.length > 0) {
    throw new Failure("usage", "--arg and --args cannot be combined.", "Keep one of them.");
  }
  const [source, text] = settings.args === "-"
    ? ["--args from standard input", await readStandardInput(signal)]
    : settings.args.startsWith("@")
    ? [settings.args.slice(1), readText(settings.args.slice(1), "arguments file")]
    : ["--args", settings.args];
  const values = await parse(text, source);
  if (!isObject(values) || isLargeInteger(values)) {
    throw new Failure("usage", `${source} is not a JSON object.`, ARGS_HINT);
  }
  if (overflows(values)) throw new Failure("usage", `${source} has a number too large to send.`);
  return { flag: "--args", values };
}

/** Whether a value holds a number, such as 1e999, that would be written back as null. */
function overflows(value: Json | undefined): boolean {
  if (typeof value === "number") return !Number.isFinite(value);
  return typeof value === "object" && value !== null && Object.values(value).some(overflows);
}

async function parse(text: string, source: string): Promise<Json> {
  const { parseJsonc } = await import("../../system/jsonc.ts");
  return await parseJsonc(text, source).catch((error) => {
    throw new Failure("usage", messageOf(error), ARGS_HINT);
  });
}

/** Waits without blocking, so that Ctrl+C is heard while nothing arrives. */
function readStandardInput(signal: AbortSignal): Promise<string> {
  const gather = async (): Promise<string> => {
    const text = new TextGatherer("Standard input");
    for await (const chunk of Deno.stdin.readable) text.add(chunk);
    return text.finish();
  };
  return new Promise((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    gather().then(resolve, reject);
  });
}

/** What a tool or a prompt says about its arguments. */
export interface Signature {
  attributes: Attribute[];
  /** Whether it takes arguments that it does not name. */
  open: boolean;
  /** Set for a prompt, whose arguments are strings whether it names them or not. */
  onlyStrings?: true;
}

/** The arguments to send, with everything that speaks against sending them. */
export interface Checked {
  values: JsonObject;
  problems: string[];
  /** Not wrong, but probably not meant. */
  doubts: string[];
}

type Rule = Pick<Attribute, "types" | "allowed">;

const LISTED_MEMBERS = 20;

/** Gives each `--arg` its declared type, and checks the top level. The server judges the rest. */
export function checkArguments(given: Given | undefined, signature: Signature): Checked {
  const problems: string[] = [];
  const doubts: string[] = [];
  const declared = new Map(signature.attributes.map((attribute) => [attribute.name, attribute]));
  const isText = given?.flag === "--arg";
  const entries = Object.entries(given?.values ?? {}).map(([name, written = null]) => {
    const rule = declared.get(name) ?? { types: signature.onlyStrings ? ["string"] : [] };
    const value = isText ? typed(written as string, rule) : written;
    const problem = problemWith(value, rule, isText || signature.onlyStrings === true);
    if (problem) problems.push(`${show(name)} ${problem}.`);
    if (!declared.has(name)) {
      const near = didYouMean(name, declared.keys());
      const remark = `${show(name)} is not one of its arguments.${near ? ` ${near}` : ""}`;
      if (!signature.open) problems.push(remark);
      else if (near) doubts.push(remark);
    }
    return [name, value];
  });
  const values: JsonObject = Object.fromEntries(entries);
  for (const { name, required, types } of signature.attributes) {
    if (required && getOwn(values, name) === undefined) {
      problems.push(`${show(name)} is required${types.length ? ` (${types.join(" or ")})` : ""}.`);
    }
  }
  return { values, problems, doubts };
}

/** What the text of an `--arg` stands for. Text that fits no declared type is read as JSON. */
function typed(text: string, { types, allowed }: Rule): Json {
  const literal = literalOf(text);
  if (literal === undefined || allowed?.includes(text)) return text;
  if (types.length > 0 && !types.includes("string")) return literal;
  // Where a string would do, another type must lose nothing: "1.10" is not the number 1.1.
  const loses = typeof literal === "string" ||
    (typeof literal === "number" && String(literal) !== text);
  return !loses && fits(literal, types) ? literal : text;
}

function literalOf(text: string): Json | undefined {
  try {
    const value = parseExactJson(text);
    return overflows(value) ? undefined : value;
  } catch {
    return undefined;
  }
}

function problemWith(
  value: Json,
  { types, allowed }: Rule,
  checksType: boolean,
): string | undefined {
  const sought = canonical(rounded(value));
  if (allowed && !allowed.some((member) => canonical(member) === sought)) {
    const members = allowed.slice(0, LISTED_MEMBERS).map(show).join(", ");
    const rest = allowed.length > LISTED_MEMBERS ? ` (${allowed.length} in all)` : "";
    return `must be ${allowed.length > 1 ? "one of " : ""}${members}${rest}, not ${show(value)}`;
  }
  if ((!checksType && value !== null) || fits(value, types)) return undefined;
  const asJson = types.includes("array") || types.includes("object") ? ", written as JSON" : "";
  return `must be of type ${types.join(" or ")}${asJson}, not ${show(value)}`;
}

function fits(value: Json, types: string[]): boolean {
  if (types.length === 0) return true;
  if (isLargeInteger(value) || Number.isInteger(value)) {
    return types.includes("integer") || types.includes("number");
  }
  return types.includes(value === null ? "null" : Array.isArray(value) ? "array" : typeof value);
}

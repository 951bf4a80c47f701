import { isLargeInteger, parseExactJson } from "../../common/exact_json.ts";
import { Failure, messageOf } from "../../common/failure.ts";
import { readText, TextGatherer } from "../../common/files.ts";
import { isObject, type Json, type JsonObject } from "../../common/json.ts";
import type { Invocation } from "../invocation.ts";
import { pairsOf } from "../target_overrides.ts";

/** The arguments of a command line: text that has yet to take a type, or a JSON object. */
export type Given =
  | { flag: "--arg"; values: Record<string, string> }
  | { flag: "--args"; values: JsonObject };

const ARGS_HINT = `Write an object, as in --args '{"a": 1}', or use --args @FILE or --arg a=1.`;

/** Reads `--arg` or `--args`. Undefined when there is neither. */
export async function readGiven({ options, signal }: Invocation): Promise<Given | undefined> {
  if (options.args === undefined) {
    return options.arg.length > 0 ? { flag: "--arg", values: pairsOf(options, "arg") } : undefined;
  }
  if (options.arg.length > 0) {
    throw new Failure("usage", "--arg and --args cannot be combined.", "Keep one of them.");
  }
  const [source, text] = options.args === "-"
    ? ["--args from standard input", await readStandardInput(signal)]
    : options.args.startsWith("@")
    ? [options.args.slice(1), readText(options.args.slice(1), "arguments file")]
    : ["--args", options.args];
  const values = await parse(text, source);
  if (!isObject(values) || isLargeInteger(values)) {
    throw new Failure("usage", `${source} is not a JSON object.`, ARGS_HINT);
  }
  if (overflows(values)) throw new Failure("usage", `${source} has a number too large to send.`);
  return { flag: "--args", values };
}

/** Whether a value holds a number, such as 1e999, that would be written back as null. */
export function overflows(value: Json | undefined): boolean {
  if (typeof value === "number") return !Number.isFinite(value);
  return typeof value === "object" && value !== null && Object.values(value).some(overflows);
}

async function parse(text: string, source: string): Promise<Json> {
  try {
    return parseExactJson(text);
  } catch {
    // The slower parser allows comments, and can say where a mistake is.
    const { parseJsonc } = await import("../../common/jsonc.ts");
    return await parseJsonc(text, source).catch((error) => {
      throw new Failure("usage", messageOf(error), ARGS_HINT);
    });
  }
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
